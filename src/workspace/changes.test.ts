import {
  chmodSync,
  existsSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { newRepository, scratchFolder } from '../../test/repository.ts';
import { originOf } from './base.ts';
import { diffFile, listChanges } from './changes.ts';

const lines = (count, word = 'line') => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join('');
const changesIn = async (folder) => listChanges(folder, await originOf(folder));
const diffIn = async (folder, path, oldPath?) => diffFile(folder, await originOf(folder), path, oldPath);
const summary = async (folder) => (await changesIn(folder)).files.map(({ status, path }) => `${status} ${path}`);

afterEach(() => vi.unstubAllEnvs());

test('lists edits, deletions, new files, moves and binaries, and nothing ignored or merely touched', async () => {
  const image = Buffer.from([0, 1, 2]);
  const { root, write, git } = newRepository({
    edit: 'a\nb\n',
    gone: 'x\n',
    from: lines(20),
    same: image,
    '.gitignore': '.env',
  });
  write({ edit: 'a\nc\nd\n', 'new/file': 'n\n', empty: '', image: Buffer.from([0, 9]), '.env': 'secret' });
  rmSync(join(root, 'gone'));
  renameSync(join(root, 'from'), join(root, 'to'));
  utimesSync(join(root, 'same'), 1, 1);

  const text = { additions: 0, deletions: 0, binary: false };
  expect(await changesIn(root)).toEqual({
    root,
    base: git('rev-parse', 'HEAD'),
    branch: 'main',
    files: [
      { ...text, path: 'edit', status: 'modified', additions: 2, deletions: 1 },
      { ...text, path: 'empty', status: 'added' },
      { ...text, path: 'gone', status: 'deleted', deletions: 1 },
      { ...text, path: 'image', status: 'added', binary: true },
      { ...text, path: 'new/file', status: 'added', additions: 1 },
      { ...text, path: 'to', oldPath: 'from', status: 'renamed' },
    ],
  });
  expect((await diffIn(root, 'edit')).patch).toContain('@@ -1,2 +1,3 @@\n a\n-b\n+c\n+d\n');
  expect((await diffIn(root, 'new/file')).patch).toContain('@@ -0,0 +1 @@\n+n\n');
  expect((await diffIn(root, 'to', 'from')).patch).toContain('rename from from\nrename to to\n');
  expect(await diffIn(root, 'image')).toEqual({ patch: '', tooLarge: false });
  expect((await diffIn(root, '.env')).patch).toBe('');
});

test('takes every file name literally', async () => {
  const names = [
    '*',
    '-rf',
    ':(top)a',
    ':1',
    '[ab]',
    'a',
    'a b',
    'back\\slash',
    'new\nline',
    'q"uote',
    't\tab',
    '日本語',
  ];
  const { root, write } = newRepository({ first: '' });
  write(Object.fromEntries(names.map((name, n) => [name, `content ${n}\n`])));
  const { files } = await changesIn(root);
  expect(files.map(({ path, additions }) => [path, additions])).toEqual(names.map((name) => [name, 1]));
  for (const [n, name] of names.entries()) {
    expect((await diffIn(root, name)).patch.match(/^\+content.*/gm)).toEqual([`+content ${n}`]);
  }
});

test.runIf(process.platform === 'linux')('lists a file whose name is not UTF-8', async () => {
  const { root } = newRepository({ first: '' });
  writeFileSync(Buffer.from(`${root}/caf\xe9`, 'latin1'), 'x\n');
  expect(await summary(root)).toEqual(['added caf\ufffd']);
});

test('tells a file from the folder that took its name', async () => {
  const { root, write } = newRepository({ thing: 'file\n' });
  rmSync(join(root, 'thing'));
  write({ 'thing/inner': 'inner\n' });
  expect(await summary(root)).toEqual(['deleted thing', 'added thing/inner']);
  expect((await diffIn(root, 'thing')).patch.match(/^[+-]\w+/gm)).toEqual(['-file']);
});

test('reads nothing outside the repository', async () => {
  const { root } = newRepository({ first: '' });
  writeFileSync(join(root, '../outside'), 'private\n');
  symlinkSync('../outside', join(root, 'link'));
  symlinkSync('..', join(root, 'up'));
  expect((await diffIn(root, 'link')).patch).toContain('+../outside\n');
  expect((await diffIn(root, 'up/outside')).patch).toBe('');
  expect((await diffIn(root, '.git/config')).patch).toBe('');
  for (const path of ['../outside', join(root, '../outside'), 'a/../../outside', '.']) {
    await expect(diffIn(root, path)).rejects.toMatchObject({ code: 'invalid_request' });
    await expect(diffIn(root, 'first', path)).rejects.toMatchObject({ code: 'invalid_request' });
  }
});

test('runs nothing that the repository names, and writes nothing in it', async () => {
  const { root, git, write } = newRepository({ a: 'a\n', same: 's\n', '.gitattributes': '* diff=x filter=y.z' });
  const program = join(root, '../program');
  writeFileSync(program, `#!/bin/sh\ntouch ${root}/../ran\ncat\n`, { mode: 0o755 });
  write({ '.git/hooks/post-index-change': `#!/bin/sh\n${program}` });
  chmodSync(join(root, '.git/hooks/post-index-change'), 0o755);
  const keys = ['core.fsmonitor', 'diff.external', 'diff.x.command', 'diff.x.textconv', 'filter.y.z.clean'];
  for (const key of keys) git('config', key, program);
  for (const key of ['filter.y.z.required', 'core.splitIndex', 'diff.noprefix']) git('config', key, 'true');
  git('config', 'color.ui', 'always');
  write({ a: 'b\n', new: 'n\n', '.git/index.lock': '' });
  utimesSync(join(root, 'same'), 1, 1);
  const gitDir = join(root, '.git');
  const snapshot = () =>
    readdirSync(gitDir, { recursive: true }).map((name) => [name, statSync(join(gitDir, name)).mtimeMs]);
  const before = snapshot();

  expect(await summary(root)).toEqual(['modified a', 'added new']);
  expect((await diffIn(root, 'a')).patch).toContain('--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b\n');
  expect(existsSync(join(root, '../ran'))).toBe(false);
  expect(snapshot()).toEqual(before);

  git('config', 'filter.a=b.clean', program);
  await expect(summary(root)).rejects.toThrow('Rename that filter');
});

test('keeps to a folder below the top, with paths from the top', async () => {
  const { root, write } = newRepository({ 'app/a': 'a\n', other: 'o\n' });
  write({ 'app/a': 'b\n', 'app/new': '', other: 'p\n', 'apple/new': '' });
  expect(await summary(join(root, 'app'))).toEqual(['modified app/a', 'added app/new']);
  expect((await diffIn(join(root, 'app'), 'app/a')).patch).toContain('+b\n');
});

test('shows every file as new before the first commit, and passes over a repository inside', async () => {
  const { root, write, git } = newRepository();
  expect(await changesIn(root)).toEqual({ root, base: null, branch: 'main', files: [] });
  write({ a: 'a\n', 'inner/b': 'b\n' });
  git('init', 'inner');
  expect(await summary(root)).toEqual(['added a']);
  expect((await diffIn(root, 'a')).patch).toContain('+a\n');
});

test('shows a file with a merge conflict once', async () => {
  const { root, git, commit } = newRepository({ a: 'a\n' });
  git('switch', '--create', 'other');
  commit({ a: 'b\n' });
  git('switch', 'main');
  commit({ a: 'c\n' });
  expect(() => git('merge', 'other')).toThrow();
  expect((await changesIn(root)).files).toMatchObject([{ path: 'a', status: 'modified', additions: 4 }]);
});

test('has no changes without a repository or without git, and names a missing folder', async () => {
  const none = { root: null, base: null, branch: null, files: [] };
  const origin = { commit: null, mark: null };
  const { root } = newRepository({ a: '' });
  vi.stubEnv('GIT_DIR', join(root, '.git'));
  expect(await listChanges(scratchFolder(), origin)).toEqual(none);
  await expect(listChanges(join(root, 'gone'), origin)).rejects.toMatchObject({ code: 'folder_missing' });
  vi.stubEnv('PATH', root);
  expect(await changesIn(root)).toEqual(none);
});

test('copes with 2,000 files and a 50,000-line diff, and says when a diff is too large', async () => {
  const many = (word) => Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`${word}/${n}`, `${word} ${n}\n`]));
  const { root, write } = newRepository({ ...many('old'), long: lines(25_000) });
  rmSync(join(root, 'old'), { recursive: true });
  write({ ...many('new'), long: lines(25_000, 'other'), huge: lines(20_000, 'x'.repeat(1000)) });
  expect((await changesIn(root)).files).toHaveLength(2002);
  expect((await diffIn(root, 'long')).patch.match(/^[+-]\w/gm)).toHaveLength(50_000);
  expect(await diffIn(root, 'huge')).toEqual({ patch: '', tooLarge: true });
});
