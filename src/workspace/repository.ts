import { HoldfastError } from '../protocol/errors.ts';
import { type Config, Git, GitRefusal, isGitMissing } from './git.ts';

export interface Repository {
  /** The top of the checkout. */
  root: string;
  /** The way from there to the folder that was opened: empty, or ending in a slash. */
  prefix: string;
  /** Runs at the top. */
  git: Git;
}

/** Git runs a filter whenever it reads a file. The user's own, such as Git LFS, stay on. */
async function withoutOwnFilters(git: Git): Promise<Config> {
  const keys = await git.text(['config', '-z', '--show-scope', '--name-only', '--list']);
  return [...keys.matchAll(/(?:local|worktree)\0(filter\.[^\0]*)\.\w+\0/g)].flatMap(([, filter = '']): Config => {
    if (/[=\ufffd]/.test(filter)) {
      throw new HoldfastError(
        'conflict',
        `Git cannot be told to skip this repository's ${filter}. Rename that filter.`,
      );
    }
    return [
      [`${filter}.clean`, ''],
      [`${filter}.smudge`, ''],
      [`${filter}.process`, ''],
      [`${filter}.required`, 'false'],
    ];
  });
}

/** The checkout that holds a folder; null if there is none, or no git. */
export async function openRepository(folder: string): Promise<Repository | null> {
  const git = new Git(folder);
  try {
    const [root, prefix, config] = await Promise.all([
      git.text(['rev-parse', '--show-toplevel']),
      git.text(['rev-parse', '--show-prefix']),
      withoutOwnFilters(git),
    ]);
    return { root, prefix, git: new Git(root, config) };
  } catch (error) {
    const outside =
      error instanceof GitRefusal && /not a git repository|must be run in a work tree/.test(error.message);
    if (outside || isGitMissing(error)) return null;
    throw error;
  }
}

/** Null before the first commit. */
export const headOf = (git: Git): Promise<string | null> => git.ask(['rev-parse', '--verify', '--quiet', 'HEAD']);
