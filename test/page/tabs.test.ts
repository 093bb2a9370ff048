import { expect, test } from 'vitest';
import { blockUntil, endedTurn, eventOf, eventually, script, shell, write } from '../rig.ts';
import { button, card, expectGone, expectText, openWorkbench, send, sidebar, transcript } from './workbench.ts';

async function collectAlerts(context) {
  const alerts = [];
  await context.exposeFunction('alerted', (body) => alerts.push(body));
  await context.addInitScript(() => {
    window.Notification = class {
      static permission = 'granted';
      constructor(_title, { body }) {
        window.alerted(body);
      }
    };
  });
  return alerts;
}

test('ten tabs share one stream, which outlives a leader that freezes or closes', async () => {
  const { session, page } = await openWorkbench();
  const context = page.context();
  const streams = new Map();
  context.on(
    'request',
    (request) => request.url().endsWith('/api/events') && streams.set(request, request.frame().page()),
  );
  context.on('requestfailed', (request) => streams.delete(request));
  let tabs = [page];
  while (tabs.length < 10) {
    tabs.push(await context.newPage());
    await tabs.at(-1).goto(page.url());
    await sidebar(tabs.at(-1)).waitFor();
  }
  async function everyTabHears(text) {
    await send(tabs[0], text);
    for (const tab of tabs) await expectText(transcript(tab), `ECHO ${text}`);
    await session.idle();
  }
  async function takeLeader() {
    await expect.poll(() => streams.size).toBe(1);
    const [leader] = streams.values();
    streams.clear();
    tabs = tabs.filter((tab) => tab !== leader);
    return leader;
  }

  await everyTabHears('one');
  // A tab that is under test cannot really be frozen, so it is told that it is about to be.
  const frozen = await takeLeader();
  await frozen.evaluate(() => document.dispatchEvent(new Event('freeze')));
  await everyTabHears('two');
  await (await takeLeader()).close();
  await everyTabHears('three');
});

test('the page says that it is reconnecting, catches up, and tells what ran meanwhile', async () => {
  const { rig, page } = await openWorkbench();
  await send(page, script(shell(blockUntil('go'), 'build'), shell(blockUntil('never'), 'server')));
  await expectText(transcript(page), 'DONE');
  await rig.kill();
  await expectText(page.getByRole('status'), 'Reconnecting');
  await button(card(page), 'Stop server').waitFor();

  rig.touch('go');
  await eventually(() => rig.modelHeard('<status>completed'));
  await rig.start();
  await expectGone(page.getByText('Reconnecting'));
  await expectText(transcript(page), 'WOKE completed');
  await expectGone(button(card(page), 'Stop build'));
  await expectText(page.getByRole('status'), '1 task ended');
  await button(page, 'Got it').click();
  await expectGone(button(page, 'Got it'));
});

test('an approval alerts at once, and "done" comes once, after the last task, from one tab', async () => {
  const { rig, session, page } = await openWorkbench();
  const context = page.context();
  const alerts = await collectAlerts(context);
  for (const tab of [await context.newPage(), page]) {
    await tab.goto(`${rig.url}/work`);
    await sidebar(tab).waitFor();
  }

  await session.send(script(write(rig.path('note')), shell(blockUntil('first')), shell(blockUntil('second'))));
  await expect.poll(() => alerts).toEqual([expect.stringContaining('Needs approval')]);
  await expectText(sidebar(page), 'Needs you');
  expect(await page.title()).toBe('(1) Holdfast');
  await button(page, 'Allow once').click();
  await endedTurn(session, 'user');
  rig.touch('first');
  await endedTurn(session, 'task');
  await sidebar(page).getByRole('img', { name: '1 background task' }).waitFor();
  expect([alerts.length, await page.title()]).toEqual([1, 'Holdfast']);

  rig.touch('second');
  await sidebar(page).getByRole('img', { name: 'Unread', exact: true }).waitFor();
  await expect.poll(() => alerts.slice(1)).toEqual(['Done']);
  expect(await page.title()).toBe('(1) Holdfast');
  await page.keyboard.press('ControlOrMeta+j');
  await sidebar(page).getByRole('img', { name: 'Idle' }).waitFor();
});

test('a turn that fails alerts with its cause, not as done', async () => {
  const { rig, session, page } = await openWorkbench();
  const alerts = await collectAlerts(page.context());
  await page.goto(`${rig.url}/work`);
  await sidebar(page).waitFor();
  await session.send(script({ say: 'Busy', gate: 'never' }));
  await eventOf(session, 'text.delta');
  await page.getByRole('article').waitFor();
  process.kill((await session.state()).pid, 'SIGKILL');
  await expect.poll(() => alerts).toEqual([expect.stringMatching(/^Failed: ./)]);
});

test('a session that is opened while the server is down fills in, and is marked as read, when it is back', async () => {
  const { rig, session, page } = await openWorkbench();
  await page.keyboard.press('ControlOrMeta+e');
  await session.ask('hello');
  const unread = sidebar(page).getByRole('img', { name: 'Unread' });
  await unread.waitFor();
  await rig.kill('SIGTERM');
  await expectText(page.getByRole('status'), 'Reconnecting');
  await unread.click();
  await expectText(page.getByRole('main'), 'will load when');
  expect(await page.getByRole('alert').count()).toBe(0);

  await rig.start();
  await expectText(transcript(page), 'ECHO hello');
  await expectGone(unread);
});
