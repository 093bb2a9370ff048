import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, newRepository, scratchFolder } from '../../test/repository.ts';
import { findFiles } from './files.ts';

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));

test('ranks the closest name first, and knows new, deleted and ignored files', async () => {
  const { root, write } = newRepository({
    ...empty('src/store.ts', 'docs/history/restore-notes.md', 'src/store-old.ts', 'Résumé.md'),
    '.gitignore': 'dist',
  });
  write(empty('dist/store.js', 'src/store.test.ts'));
  rmSync(join(root, 'src/store-old.ts'));
  expect(await findFiles(root, 'store')).toEqual([
    'src/store.ts',
    'src/store.test.ts',
    'docs/history/restore-notes.md',
  ]);
  expect(await findFiles(root, './srcsttest')).toEqual(['src/store.test.ts']);
  expect(await findFiles(root, 'resume.md')).toContain('Résumé.md');
  expect(await findFiles(join(root, 'src'), 'test')).toEqual(['store.test.ts']);
  expect((await findFiles(root, '')).slice(0, 2)).toEqual(['.gitignore', 'Résumé.md']);
  expect(await findFiles(root, '(*[')).toEqual([]);
});

test('walks a folder with no git, past packages and loops of links', async () => {
  const { root, write } = checkout(scratchFolder());
  write(empty('a/b/note.md', 'node_modules/x/note.md', '.cache/note.md'));
  symlinkSync('..', join(root, 'a/loop'));
  expect(await findFiles(root, 'note')).toEqual(['a/b/note.md']);
});

test('finds the best match among thousands', async () => {
  const { root, write } = newRepository();
  write(empty(...Array.from({ length: 5100 }, (_, n) => `a/index-of-${n}.ts`), 'z/index.ts'));
  const found = await findFiles(root, 'index');
  expect(found).toHaveLength(50);
  expect(found[0]).toBe('z/index.ts');
});
