import { HoldfastError } from '../protocol/errors.ts';
import type { ChangedFile, Changes, Diff } from '../protocol/workspace.ts';
import { baseOf, type Origin } from './base.ts';
import { compare } from './compare.ts';
import { openRepository } from './repository.ts';

const MAX_PATCH_BYTES = 16 * 1024 * 1024;

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** Reads `--raw --numstat -z`: a record for each file's status, then one for each file's counts. */
function parseChanges(output: string): ChangedFile[] {
  const fields = output.split('\0').values();
  const next = (): string => fields.next().value ?? '';
  const files = new Map<string, ChangedFile>();
  for (let field = next(); field !== ''; field = next()) {
    if (field.startsWith(':')) {
      const status = STATUSES[field.charAt(field.lastIndexOf(' ') + 1)] ?? 'modified';
      const moved = status === 'renamed' ? { oldPath: next() } : {};
      const path = next();
      files.set(path, { path, ...moved, status, additions: 0, deletions: 0, binary: false });
    } else {
      const [added, deleted, ...name] = field.split('\t');
      // A rename has no name here: its old and new ones follow.
      const file = files.get(name.join('\t') || (next() && next()));
      const counts = added === '-' ? { binary: true } : { additions: Number(added), deletions: Number(deleted) };
      if (file) Object.assign(file, counts);
    }
  }
  return [...files.values()];
}

/** What changed in a folder, and below it, since a session's origin. */
export async function listChanges(folder: string, origin: Origin): Promise<Changes> {
  const repository = await openRepository(folder);
  if (!repository) return { root: null, base: null, branch: null, files: [] };
  const { root, prefix, git } = repository;
  const [base, branch] = await Promise.all([baseOf(git, origin), git.text(['branch', '--show-current'])]);
  const pathspecs = prefix ? [`:(literal)${prefix}`] : [];
  const output = await compare(git, { base, pathspecs, format: ['--raw', '--numstat', '-z'] });
  return { root, base, branch: branch || null, files: parseChanges(output) };
}

/** Matches that one file: no pattern, and nothing in a folder of the same name. */
function onlyFile(path: string): string[] {
  if (path.split('/').some((part) => ['', '.', '..'].includes(part))) {
    throw new HoldfastError('invalid_request', `path must name a file from the top of the repository, not ${path}`);
  }
  return [`:(literal)${path}`, `:(exclude)${path.replace(/[\\*?[]/g, '\\$&')}/*`];
}

export async function diffFile(folder: string, origin: Origin, path: string, oldPath?: string): Promise<Diff> {
  const pathspecs = [...onlyFile(path), ...(oldPath === undefined ? [] : onlyFile(oldPath))];
  const repository = await openRepository(folder);
  if (!repository) throw new HoldfastError('not_found', `${folder} is not in a git repository, so it has no diffs`);
  const base = await baseOf(repository.git, origin);
  try {
    const patch = await compare(repository.git, { base, pathspecs, format: ['-U3'], maxBytes: MAX_PATCH_BYTES });
    return { patch: /(^|\n)Binary files /.test(patch) ? '' : patch, tooLarge: false };
  } catch (error) {
    if (error instanceof HoldfastError && error.code === 'too_large') return { patch: '', tooLarge: true };
    throw error;
  }
}
