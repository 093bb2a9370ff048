import { copyFile, mkdtemp, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Git } from './git.ts';

export interface Comparison {
  /** Null compares with nothing, so that every file is new. */
  base: string | null;
  pathspecs: string[];
  /** Options of `git diff` that choose its output. */
  format: string[];
  maxBytes?: number;
}

/** Each of these also overrides a setting that would run a program or change the output's form. */
const PLAIN_DIFF = [
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--find-renames',
  '--submodule=short',
  '--ignore-submodules=dirty',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];

async function copyIndex(from: string, to: string): Promise<void> {
  const original = await stat(from).catch(() => null);
  if (!original) return;
  await copyFile(from, to);
  // Git trusts an entry only if its file is older than the index, so the copy must not look newer.
  await utimes(to, original.atime, Math.floor(original.mtimeMs / 1000));
}

/**
 * Runs `git diff` between a commit and the files on disk, new ones included. They are entered in a scratch copy of
 * the index, which lets git see a moved file as a rename, and leaves the repository as it was.
 */
export async function compare(git: Git, { base, pathspecs, format, maxBytes }: Comparison): Promise<string> {
  const [ownIndex, emptyTree, untracked] = await Promise.all([
    git.text(['rev-parse', '--git-path', 'index']),
    git.text(['hash-object', '-t', 'tree', '--stdin']),
    git.bytes(['ls-files', '-z', '--others', '--exclude-standard', '--', ...pathspecs]),
  ]);
  // latin1 keeps the bytes of a name that is not UTF-8. A name that ends in a slash is another repository.
  const names = untracked.toString('latin1').split('\0');
  // Any object id will do: an entry with no file times is always read from disk.
  const entries = names.filter((name) => /[^/]$/.test(name)).map((name) => `100644 ${emptyTree}\t${name}\0`);

  const scratch = await mkdtemp(join(tmpdir(), 'holdfast-index-'));
  try {
    const index = join(scratch, 'index');
    await copyIndex(resolve(git.cwd, ownIndex), index);
    if (entries.length > 0) {
      await git.bytes(['update-index', '-z', '--index-info'], {
        index,
        input: Buffer.from(entries.join(''), 'latin1'),
      });
    }
    const diff = ['diff', ...PLAIN_DIFF, ...format, base ?? emptyTree, '--', ...pathspecs];
    return (await git.bytes(diff, { index, maxBytes })).toString();
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
