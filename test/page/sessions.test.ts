import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { storeSessions } from '../../bench/history.ts';
import { blockUntil, eventually, script, shell, startServerRig } from '../rig.ts';
import { accessibilityFaults, openPage } from './browser.ts';
import { isInView } from './reading.ts';
import {
  button,
  choose,
  composer,
  expectFocus,
  expectGone,
  expectText,
  openWorkbench,
  send,
  sidebar,
  transcript,
} from './workbench.ts';

test('a new session is found by browsing, asks for trust once, and can have a worktree', async () => {
  const rig = await startServerRig();
  const git = (...args) => execFileSync('git', args, { cwd: rig.cwd, env: rig.env });
  git('init', '-q');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Start', '--allow-empty');
  const page = await openPage(rig);
  const listed = async () => (await rig.api.listSessions({})).sessions;

  await button(page, 'Browse').click();
  await page.getByLabel('Path').fill(`${rig.root}/proj`);
  await page.getByRole('option', { name: 'project' }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('Enter');
  await page.getByRole('option', { name: 'Parent folder' }).waitFor();
  await button(page, 'Use this folder').click();
  await button(page, /^Model:/).waitFor({ timeout: 90_000 });
  await choose(page, /^Model:/, /^Haiku/);
  await button(page, 'Start session').click();
  await expectText(page.getByRole('dialog'), rig.cwd);
  expect(await listed()).toEqual([]);
  await button(page, 'Trust folder').click();

  await composer(page).waitFor();
  await expectFocus(composer(page));
  await eventually(async () => (await listed())[0].pid);
  await page.keyboard.type('Tidy the readme');
  await page.keyboard.press('Enter');
  await expectText(sidebar(page), 'Tidy the readme');
  await expectText(transcript(page), 'ECHO');
  expect(rig.lastRequest().model).toContain('haiku');

  await page.keyboard.press('ControlOrMeta+Shift+O');
  await page.getByRole('checkbox', { name: /worktree/ }).check();
  await page.keyboard.press('Enter');
  await composer(page).waitFor();
  expect((await listed())[0]).toMatchObject({ worktree: { repository: rig.cwd }, settings: { model: 'haiku' } });
  expect(await sidebar(page).getByRole('list', { name: 'project' }).getByRole('link').count()).toBe(2);
});

test('a session is renamed, archived once its work ends, and deleted with its work named', async () => {
  const { rig, session, page } = await openWorkbench();
  await send(page, script(shell(blockUntil('never'), 'dev server')));
  await expectText(transcript(page), 'DONE');
  await choose(page, 'Session actions', 'Rename');
  await expectFocus(page.getByLabel('Title'));
  await page.keyboard.type('Busy one');
  await page.keyboard.press('Enter');
  await expect.poll(() => page.title()).toBe('Busy one · Holdfast');

  const quiet = await rig.open();
  await rig.api.updateSession({ sessionId: quiet.id, title: 'Quiet one' });
  await page.keyboard.press('ControlOrMeta+e');
  await choose(page, 'Actions for Busy one', 'Archive');
  await choose(page, 'Actions for Quiet one', 'Archive');
  await expectGone(sidebar(page).getByRole('link', { name: /Quiet one/ }));
  await button(page, 'Show archived sessions').click();
  await expectText(sidebar(page), 'Quiet one');
  await button(page, 'Show archived sessions').click();

  await choose(page, 'Actions for Busy one', 'Delete');
  await expectText(page.getByRole('dialog'), 'dev server');
  await button(page, 'End work and delete').click();
  await expectGone(sidebar(page).getByRole('link', { name: /Busy one/ }));
  await expect.poll(() => rig.processes('test -e never')).toEqual([]);
  await page.goto(`${rig.url}/sessions/${session.id}`);
  await expectText(page.getByRole('main'), 'No such session');
});

test('the palette and the shortcuts reach sessions and commands', async () => {
  const { rig, session, page } = await openWorkbench();
  const other = await rig.open();
  await rig.api.updateSession({ sessionId: other.id, title: 'Migrate the database' });
  await expectText(sidebar(page), 'Migrate');
  const run = async (words, option) => {
    await page.keyboard.press('ControlOrMeta+k');
    await page.keyboard.type(words);
    await page.getByRole('option', { name: option, selected: true }).waitFor();
    await page.keyboard.press('Enter');
  };

  await run('database migr', /Migrate/);
  await page.waitForURL(`**/${other.id}`);
  await expectFocus(composer(page));
  await page.keyboard.press('Alt+ArrowDown');
  await page.waitForURL(`**/${session.id}`);

  for (const name of ['Keyboard shortcuts', 'Preferences', 'Machines', 'Session settings']) {
    await run(name, name);
    await page.getByRole('dialog', { name }).waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.keyboard.press('Escape');
    await expectGone(page.getByRole('dialog'));
  }
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('listbox').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('ControlOrMeta+k');
  await expectGone(page.getByRole('dialog'));

  await run('light dark', /light and dark/);
  await expect.poll(() => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe('dark');
});

test('a project with many unread sessions lists the newest, and the rest on request', async () => {
  const rig = await startServerRig();
  await rig.kill('SIGTERM');
  await storeSessions(rig, Array(55).fill(1));
  await rig.start();
  const page = await openPage(rig);
  const rows = sidebar(page).getByRole('listitem');
  await expect.poll(() => rows.count()).toBe(38);
  await button(page, 'Show 17 more').click();
  await expect.poll(() => rows.count()).toBe(55);

  await sidebar(page).getByRole('link', { name: 'All work' }).click();
  await rows.first().scrollIntoViewIfNeeded();
  await page.keyboard.press('Alt+ArrowUp');
  await expect.poll(() => isInView(rows.last())).toBe(true);
});

test('the question before a delete names work that began after it was asked', async () => {
  const { session, page } = await openWorkbench();
  await choose(page, 'Session actions', 'Delete');
  await button(page.getByRole('dialog'), 'Delete').waitFor();
  await session.ask(script(shell(blockUntil('never'), 'dev server')));
  await expectText(page.getByRole('dialog'), 'dev server');
  await button(page, 'End work and delete').waitFor();
});

test('a new session starts in the project that a person was just in', async () => {
  const { rig, page } = await openWorkbench();
  await rig.open({ cwd: rig.home });
  await sidebar(page).getByRole('list', { name: 'home' }).waitFor();
  await page.keyboard.press('ControlOrMeta+Shift+O');
  expect(await page.getByLabel('Folder', { exact: true }).inputValue()).toBe(rig.cwd);
});
