import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, newRepository, scratchFolder } from '../../test/repository.ts';
import { createWorktree, removeWorktree } from './worktrees.ts';

async function started() {
  const main = newRepository({ 'app/a': 'a\n' });
  const { worktree } = await createWorktree(main.root);
  return { main, worktree, tree: checkout(worktree.path) };
}

const losing = (what) => ({ code: 'would_lose_work', message: expect.stringContaining(what) });

test('makes a branch and a folder that the repository does not see, and leaves nothing when removed', async () => {
  const { root, git } = newRepository({ 'app/a': 'a\n' });
  const { worktree, cwd } = await createWorktree(join(root, 'app'), '--Fix the café/../login!');
  expect(worktree).toMatchObject({ repository: root, base: git('rev-parse', 'HEAD') });
  expect(worktree.branch).toMatch(/^holdfast-fix-the-cafe-login-\w{6}$/);
  expect(cwd).toBe(join(worktree.path, 'app'));
  expect(readFileSync(join(cwd, 'a'), 'utf8')).toBe('a\n');
  expect(checkout(cwd).git('branch', '--show-current')).toBe(worktree.branch);
  expect(git('status', '--porcelain', '--ignored')).toBe('');

  await removeWorktree(worktree, false);
  expect(git('branch')).toBe('* main');
  expect(existsSync(`${root}.worktrees`)).toBe(false);
});

test('makes several at once, and one from another', async () => {
  const { main, tree, worktree } = await started();
  const base = tree.commit({ b: 'b' });
  const made = await Promise.all([tree.root, main.root, main.root].map((folder) => createWorktree(folder, 'same')));
  expect(new Set(made.map(({ cwd }) => cwd)).size).toBe(3);
  expect(made[0].worktree).toMatchObject({ base, repository: main.root });
  await removeWorktree(worktree, false);
  await expect(removeWorktree(made[0].worktree, false)).rejects.toMatchObject(losing('Change'));
});

test('says why there can be none', async () => {
  await expect(createWorktree(scratchFolder())).rejects.toThrow('is not in one');
  await expect(createWorktree(newRepository().root)).rejects.toThrow('needs a commit');
});

test('keeps uncommitted files unless forced, whatever git is set to show', async () => {
  const { main, worktree, tree } = await started();
  main.git('config', 'status.showUntrackedFiles', 'no');
  tree.write({ notes: 'n', 'app/a': 'b' });
  await expect(removeWorktree(worktree, false)).rejects.toMatchObject(losing('uncommitted changes (app/a, notes)'));
  await removeWorktree(worktree, true);
  expect(existsSync(worktree.path)).toBe(false);
});

test('keeps commits until they are merged', async () => {
  const { main, worktree, tree } = await started();
  tree.commit({ b: 'b' }, 'Add b');
  await expect(removeWorktree(worktree, false)).rejects.toMatchObject(losing('Add b'));
  main.git('merge', worktree.branch);
  await removeWorktree(worktree, false);
  expect(main.git('branch')).toBe('* main');
});

test('keeps commits made on no branch', async () => {
  const { worktree, tree } = await started();
  tree.git('switch', '--detach');
  tree.commit({ b: 'b' }, 'Adrift');
  await expect(removeWorktree(worktree, false)).rejects.toMatchObject(losing('Adrift'));
});

test('still guards the branch of a folder that was deleted by hand', async () => {
  const { main, worktree, tree } = await started();
  tree.commit({ b: 'b' }, 'Add b');
  rmSync(worktree.path, { recursive: true });
  await expect(removeWorktree(worktree, false)).rejects.toMatchObject(losing('Add b'));
  await removeWorktree(worktree, true);
  expect(main.git('branch')).toBe('* main');
  expect(main.git('worktree', 'list').split('\n')).toHaveLength(1);
});
