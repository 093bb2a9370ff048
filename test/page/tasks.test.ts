import { expect, test } from 'vitest';
import { bash, blockUntil, eventOf, script, shell, subagent } from '../rig.ts';
import { accessibilityFaults } from './browser.ts';
import {
  button,
  card,
  choose,
  composer,
  expectGone,
  expectText,
  openWorkbench,
  PHONE,
  send,
  sidebar,
  transcript,
} from './workbench.ts';

test('a row shows live output or steps, stops alone, and then says how it ended', async () => {
  const { rig, session, page } = await openWorkbench();
  expect(await card(page).count()).toBe(0);
  const printing = `echo early-$((1+1)); ${blockUntil('more')}; echo late-$((2+2)); ${blockUntil('never')}`;
  await send(
    page,
    script(shell(printing, 'printer'), subagent(bash(blockUntil('never'), { description: 'Inner step' }))),
  );
  await button(card(page), /^Command printer/).click();
  const output = page.getByRole('log', { name: 'Output of printer' });
  await expectText(output, 'early-2');
  rig.touch('more');
  await expectText(output, 'early-2\nlate-4');
  await button(card(page), /^Subagent a subagent/).click();
  await expectText(card(page), 'Inner step');
  await sidebar(page).getByRole('img', { name: '2 background tasks' }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  await button(card(page), 'Stop printer').click();
  await button(card(page), 'Show ended').click();
  await expectText(card(page), 'Stopped by you');
  expect((await session.state()).tasks).toMatchObject([{ kind: 'subagent' }]);

  await button(card(page), 'Stop a subagent').click();
  await expectGone(card(page));
  await choose(page, 'Session actions', 'Ended tasks');
  await button(page.getByRole('dialog'), /^Command printer/).click();
  await expectText(output, 'late-4');
});

test('Stop reply spares tasks, and Stop all spares only a leftover', async () => {
  const { rig, page } = await openWorkbench();
  const leftover = bash('nohup sleep 4321 >/dev/null 2>&1 &');
  await send(page, script(leftover, shell(blockUntil('never'), 'server'), { say: 'Still going', gate: 'never' }));
  await expectText(transcript(page), 'Still going');
  await expectText(card(page), 'Leftover');
  await button(page, 'Stop reply').click();
  await expectGone(button(page, 'Stop reply'));
  await button(card(page), 'Stop server').waitFor();

  await button(card(page), 'Stop all').click();
  await expectGone(button(card(page), 'Stop server'));
  expect(rig.processes('sleep 4321')).toHaveLength(1);
  await button(card(page), 'Stop sleep 4321').click();
  await expectGone(card(page));
  await expect.poll(() => rig.processes('sleep 4321')).toEqual([]);
});

test('the card stays compact with 30 tasks, and all work lists them', async () => {
  const { session, page } = await openWorkbench();
  await session.send(script(...Array.from({ length: 30 }, (_, job) => shell('sleep 4321', `job ${job}`))));
  await eventOf(session, 'turn.ended');
  await expectText(card(page), '30 running');
  expect((await card(page).boundingBox()).height).toBeLessThan(220);
  expect(await composer(page).isVisible()).toBe(true);

  await page.keyboard.press('ControlOrMeta+e');
  await button(page.getByRole('article'), 'Stop job 29').click();
  await expectText(page.getByRole('main'), '29 tasks');
});

test('a failed stop, a deadline, a schedule and a storage failure are all told', async () => {
  const { session, page } = await openWorkbench();
  const task = (title, more) => ({ id: title, kind: 'shell', title, startedAt: Date.now(), ...more });
  const later = Date.now() + 600_000;
  const tasks = [
    task('helper', { kind: 'subagent', stopping: true }),
    task('stubborn', { stopError: 'no answer', deadline: later }),
    task('check CI', { kind: 'schedule', nextAt: later }),
    task('its own', { parentId: 'helper' }),
  ];
  const sessions = [{ ...(await session.state()), tasks }];
  const snapshot = { type: 'snapshot', sessions, hosts: [], problem: 'The disk is full.' };
  await page.route('**/api/events', (route) => route.fulfill({ body: `data: ${JSON.stringify(snapshot)}\n\n` }));
  await page.reload();

  await expectText(page.getByRole('alert'), 'The disk is full.');
  expect(await card(page).getByRole('listitem').allTextContents()).toEqual([
    expect.stringMatching(/^helper.*Stopping/),
    expect.stringMatching(/^its own/),
    expect.stringMatching(/^stubborn.*until .*could not be stopped: no answer/),
    expect.stringMatching(/^check CI.*next /),
  ]);
});

test('on a phone the sidebar is a drawer, Enter makes a new line, and every control fits', async () => {
  const { page } = await openWorkbench({ browser: PHONE });
  const title = 'a task with a title that is much too long for one line of a phone';
  const text = script(shell(blockUntil('never'), title), { say: 'Still going', gate: 'never' });
  await send(page, text);
  expect(await composer(page).inputValue()).toBe(`${text}\n`);
  await button(page, 'Send').tap();
  await expectText(transcript(page), 'Still going');
  for (const name of [`Stop ${title}`, 'Stop all', 'Stop reply', 'Queue', 'Session actions']) {
    const { x, width } = await button(page, name).boundingBox();
    expect(x + width, name).toBeLessThanOrEqual(360);
  }
  expect(await accessibilityFaults(page)).toEqual([]);

  await button(page, 'Show sidebar').tap();
  await sidebar(page)
    .getByRole('link', { name: /^All work/ })
    .tap();
  await expectGone(sidebar(page));
  await expectText(page.getByRole('heading', { level: 1 }), 'All work');
});

test('a double click stops one task, not also the one that slides under the pointer', async () => {
  const { session, page } = await openWorkbench();
  await session.ask(script(shell(blockUntil('never'), 'server'), shell(blockUntil('never'), 'watcher')));
  const stops = [];
  page.on('request', (request) => request.url().endsWith('/stop') && stops.push(request));
  const stop = button(card(page), 'Stop watcher');
  await stop.click();
  await expectGone(stop);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await send(page, 'hello');
  await eventOf(session, 'message.taken', ({ text }) => text === 'hello');
  expect(stops).toHaveLength(1);
  expect(await session.tasks()).toMatchObject([{ title: 'server' }]);
});

test('live output holds still while a person reads further up', async () => {
  const { rig, session, page } = await openWorkbench();
  await session.ask(script(shell(`seq 30000; ${blockUntil('more')}; seq 30001 60000; ${blockUntil('never')}`, 'log')));
  await button(card(page), /^Command log/).click();
  const output = page.getByRole('log', { name: 'Output of log' });
  await expectText(output, '30000');
  const scrolled = output.evaluate(
    (box) => new Promise((resolve) => box.addEventListener('scroll', () => resolve(0), true)),
  );
  await output.hover();
  await page.mouse.wheel(0, -500);
  await scrolled;

  rig.touch('more');
  // The page asks for what follows the end only once it has read that far.
  const end = Array.from({ length: 60_000 }, (_, n) => `${n + 1}\n`).join('').length;
  await page.waitForRequest((request) => request.url().endsWith(`/output?after=${end}`));
  expect(await output.innerText()).toMatch(/30000\s*$/);
  await page.mouse.wheel(0, 5000);
  await expectText(output, '60000');
});
