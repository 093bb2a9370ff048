import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, newRepository, scratchFolder } from '../../test/repository.ts';
import { originOf } from './base.ts';
import { listChanges } from './changes.ts';

/** Begins a session there, and gives a way to list what it shows as changed. */
async function begin(root) {
  const origin = await originOf(root);
  return async () => (await listChanges(root, origin)).files.map(({ path }) => path);
}

function cloned() {
  const upstream = newRepository({ first: '1' });
  upstream.git('config', 'receive.denyCurrentBranch', 'updateInstead');
  const local = checkout(scratchFolder());
  local.git('clone', upstream.root, '.');
  return { upstream, local };
}

test("shows the session's commits, amended or pushed, and none from before it", async () => {
  const { local } = cloned();
  local.commit({ earlier: 'e' });
  const changed = await begin(local.root);
  local.commit({ mine: 'm' });
  local.git('commit', '--amend', '--message', 'Better');
  local.git('push');
  local.write({ draft: 'd' });
  expect(await changed()).toEqual(['draft', 'mine']);
});

test.each(['--rebase', '--no-rebase'])('leaves out what a pull %s brings', async (how) => {
  const { upstream, local } = cloned();
  const changed = await begin(local.root);
  upstream.commit({ theirs: 't' });
  local.git('pull', how);
  expect(await changed()).toEqual([]);
  local.commit({ mine: 'm' });
  upstream.commit({ more: 'more' });
  local.git('pull', how);
  expect(await changed()).toEqual(['mine']);
});

test("never hides the session's commits under later ones from elsewhere", async () => {
  const { upstream, local } = cloned();
  const changed = await begin(local.root);
  local.commit({ mine: 'm' });
  local.git('push');
  upstream.commit({ theirs: 't' });
  local.git('pull');
  expect(await changed()).toContain('mine');
});

test('follows a switch of branch, there and back', async () => {
  const { root, git, commit } = newRepository({ first: '1' });
  git('switch', '--create', 'feature');
  commit({ feature: 'f' });
  git('switch', 'main');
  commit({ main: 'm' });
  const changed = await begin(root);
  commit({ onMain: 'a' });
  git('switch', 'feature');
  expect(await changed()).toEqual([]);
  commit({ onFeature: 'b' });
  expect(await changed()).toEqual(['onFeature']);
  git('switch', '--detach', 'main~2');
  expect(await changed()).toEqual([]);
  git('switch', 'main');
  expect(await changed()).toEqual(['onMain']);
});

test('shows everything in a repository that the session made', async () => {
  const root = scratchFolder();
  const changed = await begin(root);
  newRepository({ a: 'a' }, root).commit({ b: 'b' });
  expect(await changed()).toEqual(['a', 'b']);
});

test('does without a reflog, and without the commit that it began at', async () => {
  const { root, commit } = newRepository({ first: '1' });
  const changed = await begin(root);
  commit({ mine: 'm' });
  rmSync(join(root, '.git/logs'), { recursive: true });
  expect(await changed()).toEqual(['mine']);
  rmSync(join(root, '.git'), { recursive: true });
  newRepository({}, root);
  expect(await changed()).toEqual(['first', 'mine']);
});
