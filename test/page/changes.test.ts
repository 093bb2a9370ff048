import { expect, test } from 'vitest';
import { newRepository } from '../repository.ts';
import { bash, script, startServerRig } from '../rig.ts';
import { accessibilityFaults } from './browser.ts';
import { isInView, readSession } from './reading.ts';
import { PHONE } from './workbench.ts';

async function start(files, options) {
  const rig = await startServerRig();
  const repository = files && newRepository(files, rig.cwd);
  const session = await rig.open();
  const { page } = await readSession(rig, session, options);
  await page.getByRole('button', { name: 'Changes' }).click();
  return { repository, session, page, panel: page.getByRole('complementary', { name: 'Changes' }) };
}

test('follows the agent’s work, and quotes lines into the composer', async () => {
  const { session, page, panel } = await start({ 'a.ts': 'let a = 1;\nlet b = 2;\n' });
  await panel.getByText('No changes yet.').waitFor();
  await session.send(script(bash("sed -i s/2/3/ a.ts; printf '\\0' > 'b ü.bin'"), { gate: 'never' }));
  await panel.getByRole('option', { name: 'added b ü.bin Binary' }).waitFor();
  await panel.locator('span[style*=keyword]').first().waitFor();

  await panel.getByText('let b = 2;').click();
  await panel.getByText('let b = 3;').click({ modifiers: ['Shift'] });
  expect(await accessibilityFaults(page)).toEqual([]);
  await panel.getByRole('button', { name: 'Quote' }).click();
  const composer = page.getByRole('textbox', { name: 'Message' });
  expect(await composer.inputValue()).toBe('a.ts:2\n```diff\n-let b = 2;\n+let b = 3;\n```\n');

  await composer.clear();
  await panel.getByRole('button', { name: 'Split view' }).click();
  expect(await panel.locator('.diff-pair').allTextContents()).toEqual([
    ' let a = 1; let a = 1;',
    '-let b = 2;+let b = 3;',
  ]);
  for (const key of ['ArrowDown', 'Shift+ArrowDown', 'Enter']) await panel.getByRole('region').press(key);
  expect(await composer.inputValue()).toBe('a.ts:1\n```diff\n let a = 1;\n-let b = 2;\n```\n');
});

test('on a phone, two taps select lines, and quoting them goes back to the composer', async () => {
  const { repository, page, panel } = await start({ 'a.txt': 'one\n' }, PHONE);
  repository.write({ 'a.txt': 'one\ntwo\nthree\n' });
  await panel.getByRole('button', { name: 'Refresh' }).tap();
  for (const text of ['two', 'three', 'Quote']) await panel.getByText(text, { exact: true }).tap();
  await panel.waitFor({ state: 'detached' });
  expect(await page.locator(':focus').inputValue()).toBe('a.txt:2-3\n```diff\n+two\n+three\n```\n');
});

test('draws only what is in view of 2,000 files and of a 50,000-line diff', async () => {
  const { repository, panel } = await start({ 'README.md': 'Hello' });
  repository.write(Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`src/file${n}.ts`, `${n}\n`])));
  repository.write({ 'z.ts': Array.from({ length: 50_000 }, (_, n) => `const line${n} = ${n};\n`).join('') });
  await panel.getByRole('button', { name: 'Refresh' }).click();

  await panel.getByText('2,001').waitFor();
  await panel.getByRole('listbox').press('End');
  await panel.getByRole('region', { name: 'Diff of z.ts' }).press('End');
  await expect.poll(() => isInView(panel.getByText('const line49999 = 49999;'))).toBe(true);
  expect(await panel.locator('[role=option], .diff-line').count()).toBeLessThan(300);
  await panel.getByRole('searchbox').fill('file1234');
  await panel.getByRole('region', { name: 'Diff of src/file1234.ts' }).waitFor();
});

test('says so when the folder has no git', async () => {
  const { panel } = await start();
  await expect.poll(() => panel.textContent()).toContain('not in a git repository');
});
