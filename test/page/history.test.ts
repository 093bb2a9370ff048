import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newRepository } from '../repository.ts';
import { script, startServerRig, write } from '../rig.ts';
import { openTerminal, startTerminalRig } from '../terminal.ts';
import { accessibilityFaults, openPage } from './browser.ts';
import { readSession } from './reading.ts';

async function afterSaying(...texts) {
  const rig = await startServerRig();
  const session = await rig.open({ permissionMode: 'acceptEdits' });
  for (const text of texts) await session.ask(text);
  return { rig, session, ...(await readSession(rig, session)) };
}

async function choose(page, name) {
  await page.getByRole('main').getByRole('button', { name: 'Session actions' }).click();
  await page.getByRole('menuitem', { name }).click();
}

const replies = (transcript) => transcript.locator('.markdown').allTextContents();

test('forks from a turn', async () => {
  const { session, page, transcript } = await afterSaying('one', 'two');
  await transcript.getByRole('button', { name: 'Fork from here' }).first().click();
  await page.waitForURL(({ pathname }) => !pathname.includes(session.id));
  await expect.poll(() => replies(transcript)).toEqual(['ECHO one']);
});

test('sends an edited message in a fork, and leaves the original as it was', async () => {
  const { session, page, transcript } = await afterSaying('one', 'two');
  await transcript.getByRole('button', { name: 'Edit and send again' }).last().click();
  await page.getByRole('textbox', { name: 'Your message' }).fill('three');
  expect(await accessibilityFaults(page)).toEqual([]);
  // A stray click beside the dialog must not throw the edit away.
  await page.mouse.click(1270, 400);
  await page.getByRole('button', { name: 'Send in a new session' }).click();
  await expect.poll(() => replies(transcript)).toEqual(['ECHO one', 'ECHO three']);
  expect((await session.turns()).map(({ text }) => text)).toEqual(['ECHO one', 'ECHO two']);
});

test('rewinds files only after a preview', async () => {
  const { rig, session, page, transcript } = await afterSaying();
  await session.ask(script(write(rig.path('new.txt'))));
  await transcript.getByRole('button', { name: 'Rewind files to here' }).click();
  await page.getByRole('dialog').getByText('new.txt').waitFor();
  expect([rig.exists('new.txt'), await accessibilityFaults(page)]).toEqual([true, []]);
  await page.getByRole('button', { name: 'Rewind', exact: true }).click();
  await expect.poll(() => rig.exists('new.txt')).toBe(false);
});

test('exports a session, and gives the command for a terminal', async () => {
  const { session, page } = await afterSaying('one');
  const [saved] = await Promise.all([page.waitForEvent('download'), choose(page, 'Export as Markdown')]);
  expect(readFileSync(await saved.path(), 'utf8')).toContain('ECHO one');
  await choose(page, 'Continue in a terminal');
  expect(await page.getByRole('dialog').locator('pre').textContent()).toContain((await session.state()).conversation);
});

test('imports a conversation once its terminal has let go and its folder is trusted', async () => {
  const rig = await startTerminalRig(startServerRig);
  const terminal = await openTerminal(rig, 'claude alpha');
  await terminal.stored('ECHO alpha');
  const page = await openPage(rig);
  await page.getByRole('button', { name: /^Import/ }).click();
  await page.getByRole('option').click();
  await page.getByRole('alert').getByText(`pid ${terminal.pid}`).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  await terminal.close();
  await page.getByRole('combobox', { name: 'Find a conversation' }).press('Enter');
  await page.getByRole('button', { name: /^Trust/ }).click();
  await expect.poll(() => replies(page.getByRole('region', { name: 'Transcript' }))).toEqual(['ECHO alpha']);
});

test('asks a second time before it removes a worktree with work in it', async () => {
  const rig = await startServerRig();
  newRepository({ 'a.txt': 'a' }, rig.cwd);
  const session = await rig.api.createSession({
    agent: 'claude',
    settings: { cwd: rig.cwd },
    trust: true,
    worktree: true,
  });
  const unsaved = join(session.worktree.path, 'unsaved.txt');
  writeFileSync(unsaved, 'work');
  const { page } = await readSession(rig, session);

  await choose(page, 'Remove worktree');
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await page.getByRole('dialog', { name: 'Discard its work?' }).waitFor();
  expect(existsSync(unsaved)).toBe(true);
  await page.getByRole('button', { name: 'Discard and remove' }).click();
  await expect.poll(() => existsSync(session.worktree.path)).toBe(false);
});
