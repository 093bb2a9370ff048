import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, realpath, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { HoldfastError, messageOf } from '../protocol/errors.ts';
import type { Worktree } from '../protocol/session.ts';
import type { Git } from './git.ts';
import { headOf, openRepository, type Repository } from './repository.ts';

const NAMED_IN_REFUSAL = 10;

let lastEdit: Promise<unknown> = Promise.resolve();

/** One at a time: git fails if it reads a worktree that another git is halfway through making. */
function editWorktrees(git: Git, args: string[]): Promise<unknown> {
  const edit = lastEdit.then(() => git.bytes(['worktree', ...args], { timeoutMs: 0 }));
  lastEdit = edit.catch(() => {});
  return edit;
}

async function repositoryAt(folder: string): Promise<Repository> {
  const repository = await openRepository(folder);
  if (repository) return repository;
  throw new HoldfastError('invalid_request', `A worktree needs git and a repository, and ${folder} is not in one`);
}

function nameFor(title = ''): string {
  const words =
    title
      .toLowerCase()
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z0-9]{1,20}/g) ?? [];
  return [...words.slice(0, 4), randomBytes(3).toString('hex')].join('-');
}

/** Beside the repository, where its test runners, watchers and `git clean` do not reach. */
async function makeHome(checkout: string): Promise<string> {
  const home = `${checkout}.worktrees`;
  try {
    // The repository may itself lie in another.
    if (await mkdir(home, { recursive: true })) await writeFile(join(home, '.gitignore'), '*\n');
    return await realpath(home);
  } catch (cause) {
    throw new HoldfastError('conflict', `Worktrees go in ${home}, which cannot be made: ${messageOf(cause)}`);
  }
}

/** Checks out HEAD on a new branch. `cwd` is the folder's counterpart in it. */
export async function createWorktree(folder: string, title?: string): Promise<{ worktree: Worktree; cwd: string }> {
  const { root, prefix, git } = await repositoryAt(folder);
  const [base, gitDir] = await Promise.all([headOf(git), git.text(['rev-parse', '--git-common-dir'])]);
  if (!base)
    throw new HoldfastError('invalid_request', `A worktree needs a commit to start from, and ${root} has none`);
  // A linked checkout may be removed before this one is, so the main one stands in for it.
  const repository = basename(gitDir) === '.git' ? dirname(resolve(root, gitDir)) : root;
  const name = nameFor(title);
  const path = join(await makeHome(repository), name);
  const branch = `holdfast-${name}`;
  await editWorktrees(git, ['add', '--quiet', '-b', branch, path, base]);
  const cwd = resolve(path, prefix);
  await mkdir(cwd, { recursive: true });
  return { worktree: { path, branch, repository, base }, cwd };
}

function named(what: string, items: string[]): string[] {
  const more = items.length > NAMED_IN_REFUSAL ? `, and ${items.length - NAMED_IN_REFUSAL} more` : '';
  return items.length > 0 ? [`${what} (${items.slice(0, NAMED_IN_REFUSAL).join(', ')}${more})`] : [];
}

async function uncommittedFiles(git: Git): Promise<string[]> {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=normal', '--ignore-submodules=dirty'];
  return (await git.list(['status', ...options], '\0')).map((entry) => entry.slice(3));
}

/** Throws `would_lose_work` if files or commits exist only in the worktree. */
export async function assertNothingToLose({ path, branch, repository }: Worktree): Promise<void> {
  const present = existsSync(path);
  const { git } = await repositoryAt(present ? path : repository);
  const tips = [`refs/heads/${branch}`, ...(present ? ['HEAD'] : [])];
  const elsewhere = [`--exclude=${branch}`, '--branches', '--remotes', '--tags'];
  const [files, commits] = await Promise.all([
    present ? uncommittedFiles(git) : [],
    git.list(['log', '--ignore-missing', '--format=%h %s', ...tips, '--not', ...elsewhere, '--'], '\n'),
  ]);
  const losses = [...named('uncommitted changes', files), ...named('commits that are on no other branch', commits)];
  if (losses.length > 0)
    throw new HoldfastError('would_lose_work', `Removing ${path} would lose ${losses.join(' and ')}`);
}

/** Removes the folder and the branch. It also tidies up after a folder that was deleted by hand. */
export async function removeWorktree(worktree: Worktree, force: boolean): Promise<void> {
  const { path, branch, repository } = worktree;
  if (!force) await assertNothingToLose(worktree);
  const { git } = await repositoryAt(repository);
  try {
    await editWorktrees(git, ['remove', ...(force ? ['--force'] : []), path]);
  } catch (error) {
    if (/containing submodules/.test(messageOf(error))) {
      throw new HoldfastError('would_lose_work', `Removing ${path} would lose any unpushed work in its submodules`);
    }
    if (existsSync(path)) throw error;
  }
  // Git refuses if the branch is gone already, or is checked out somewhere else. Either way it is not ours to delete.
  await git.ask(['branch', '--delete', '--force', branch]);
  const left = await readdir(dirname(path)).catch(() => []);
  if (left.join() === '.gitignore') await rm(dirname(path), { recursive: true });
}
