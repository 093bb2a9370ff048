import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openPage } from '../test/page/browser.ts';
import { script, shell, startServerRig } from '../test/rig.ts';
import { storeSessions } from './history.ts';
import { figure, median, medians, printTable, timed } from './measure.ts';

const FRAME_MS = 1000 / 60;
const composerOf = (page) => page.getByRole('textbox', { name: 'Message' });

/** In the page: resolves with its clock once it shows `text`. Polling would take time from what is measured. */
function whenShown(text) {
  return new Promise((resolve) => {
    const look = () => {
      if (!document.body?.textContent.includes(text)) return;
      changes.disconnect();
      resolve(performance.now());
    };
    const changes = new MutationObserver(look);
    changes.observe(document, { subtree: true, childList: true, characterData: true });
    look();
  });
}

/** In the page: notes how long after the model wrote each word it is in the DOM. */
function timeWords() {
  window.delays = [];
  let seen = -1;
  new MutationObserver((changes) => {
    const now = performance.timeOrigin + performance.now();
    for (const { target } of changes) {
      for (const [, n, written] of target.textContent.slice(-600).matchAll(/w(\d+):(\d+\.\d\d)/g)) {
        if (Number(n) > seen) window.delays.push(now - written);
        seen = Math.max(seen, Number(n));
      }
    }
  }).observe(document.body, { subtree: true, childList: true, characterData: true });
}

/** In the page: notes the time between frames. */
function timeFrames() {
  window.gaps = [];
  const note = (last) => requestAnimationFrame((now) => window.gaps.push(now - last) && note(now));
  requestAnimationFrame(note);
}

/** Gives a function that reads the main thread's running totals, in seconds. */
async function metricsOf(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  return async () =>
    Object.fromEntries((await devtools.send('Performance.getMetrics')).metrics.map(({ name, value }) => [name, value]));
}

async function droppedFrames(page, session, say) {
  await page.reload();
  await session.send(script({ say, words: 100_000, everyMs: 5 }));
  await composerOf(page).click();
  await sleep(2000);
  const read = await metricsOf(page);
  const before = await read();
  await page.evaluate(timeFrames);
  await page.keyboard.type('the quick brown fox jumps over the lazy dog '.repeat(3), { delay: 50 });
  const gaps = await page.evaluate(() => window.gaps);
  const after = await read();
  const share = (name) => `${Math.round((100 * (after[name] - before[name])) / (after.Timestamp - before.Timestamp))}%`;
  const profile = `main thread ${share('TaskDuration')} busy: script ${share('ScriptDuration')}, layout ${share('LayoutDuration')}`;
  await session.interrupt();
  await composerOf(page).clear();
  return `${gaps.filter((gap) => gap > 1.5 * FRAME_MS).length} of ${gaps.length} (${profile})`;
}

/** The time until every tab shows a reply. */
async function replyIn(tabs, session, text) {
  const shown = tabs.map((tab) => tab.evaluate(whenShown, `ECHO ${text}`));
  return timed(() => Promise.all([session.ask(text), ...shown]));
}

/** The total also holds the garbage collection that follows a load or a turn. The median second does not. */
async function workInTenSeconds(page) {
  const metrics = await metricsOf(page);
  const read = async () => (await metrics()).TaskDuration;
  await sleep(3000);
  const readings = [await read()];
  while (readings.length <= 10) readings.push(await sleep(1000).then(read));
  const seconds = readings.slice(1).map((reading, index) => (reading - readings[index]) * 1000);
  return `${figure((readings[10] - readings[0]) * 1000)} ms, ${figure(median(seconds))} ms`;
}

async function rigWith(turnCounts) {
  const rig = await startServerRig();
  await rig.kill('SIGTERM');
  const ids = await storeSessions(rig, turnCounts);
  await rig.start();
  return { rig, ids };
}

test('the page', async () => {
  const { rig, ids } = await rigWith([10, 10_000, 10]);
  const page = await openPage(rig, `/sessions/${ids[0]}`);
  await page.evaluate(whenShown, 'That ends answer 9.');
  const scripts = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .flatMap(({ name, encodedBodySize }) => (name.endsWith('.js') ? encodedBodySize : [])),
  );
  const opening = (id, turns) => async () => {
    await page.goto(`${rig.url}/sessions/${id}`, { waitUntil: 'commit' });
    return page.evaluate(whenShown, `That ends answer ${turns - 1}.`);
  };
  const [short, long] = await medians(7, opening(ids[0], 10), opening(ids[1], 10_000));

  const session = rig.client.session(ids[1]);
  await page.evaluate(timeWords);
  await session.ask(script({ words: 300, everyMs: 20 }));
  const token = median(await page.evaluate(() => window.delays));

  const besideProse = await droppedFrames(page, session, 'A **long** reply, with `code`.\n\n'.repeat(500));
  const besideCode = await droppedFrames(
    page,
    session,
    `\`\`\`ts\n${'await ready(1, { long: true });\n'.repeat(1500)}`,
  );

  await page.reload();
  await composerOf(page).blur();
  const idle = await workInTenSeconds(page);
  await session.ask(script(shell('sleep 3600')));
  const ticking = await workInTenSeconds(page);

  const tabs = [page];
  const repliesIn = async (count, id) => {
    while (tabs.length < count) tabs.push(await page.context().newPage());
    for (const tab of tabs) {
      await tab.goto(`${rig.url}/sessions/${id}`);
      await tab.locator('.code span[style]').first().waitFor();
    }
    const parked = await replyIn(tabs, rig.client.session(id), 'first');
    const [running] = await medians(5, (round) => replyIn(tabs, rig.client.session(id), `round ${round}`));
    return `${figure(parked)} ms, ${figure(running)} ms`;
  };
  const [inOneTab, inTenTabs] = [await repliesIn(1, ids[2]), await repliesIn(10, ids[0])];

  printTable(
    ['What', 'Figure', 'Goal'],
    [
      [
        'Compressed JavaScript to show a session',
        `${figure(scripts.reduce((sum, bytes) => sum + bytes) / 1000)} KB`,
        '250 KB',
      ],
      ['Token from the model to the DOM', `${figure(token)} ms`, `${figure(2 * FRAME_MS)} ms`],
      [
        'Load a session of 10,000 turns, against one of 10',
        `${figure(long)} ms, ${figure(short)} ms: ${figure(long / short)}x`,
        '2x',
      ],
      ['Frames dropped while typing beside a long reply', besideProse, '0'],
      ['The same, beside 1,500 lines of code whose last never ends', besideCode, '0'],
      ['Main-thread work when idle: in 10 s, and in the median second', idle, ''],
      ['The same, with a running clock', ticking, ''],
      ['A reply shown in one tab: from a parked agent, and a running one', inOneTab, ''],
      ['The same, in ten tabs that are all visible', inTenTabs, ''],
    ],
  );
});

async function featuresAt(scale) {
  const { rig, ids } = await rigWith([1000 * scale, ...Array(50 * scale).fill(10)]);
  execFileSync('git', ['init', '-q'], { cwd: rig.cwd, env: rig.env });
  for (let n = 0; n < 200 * scale; n++) writeFileSync(rig.path(`file${n}.txt`), `line ${n}\n`);
  writeFileSync(rig.path('a-large.txt'), 'a line of a large file\n'.repeat(5000 * scale));
  const page = await openPage(rig);
  const shown = (text) => page.evaluate(whenShown, text);
  const samples = [];
  for (let round = 0; round < 5; round++) {
    const times = [
      await timed(() =>
        page.goto(`${rig.url}/sessions/${ids[0]}`).then(() => shown(`ends answer ${1000 * scale - 1}.`)),
      ),
    ];
    await composerOf(page).fill(`round ${round}`);
    await sleep(1500);
    times.push(await timed(() => page.keyboard.press('Enter').then(() => shown(`ECHO round ${round}`))));
    await page.keyboard.press('Control+k');
    await page.getByRole('dialog').waitFor();
    times.push(await timed(() => page.keyboard.insertText('value777').then(() => shown('value777'))));
    await page.keyboard.press('Escape');
    const changes = page.getByRole('button', { name: /changes/i }).first();
    times.push(await timed(() => changes.click().then(() => shown('a line of a large file'))));
    await changes.click();
    samples.push(times);
  }
  expect(rig.model.requests).toHaveLength(5);
  return samples[0].map((_, column) => median(samples.map((times) => times[column])));
}

test('each feature through the page', async () => {
  const [usual, tenfold] = [await featuresAt(1), await featuresAt(10)];
  const names = [
    'Load a session, with the list of all',
    'Send a message and see its reply',
    'Search',
    'Open the changes and a large diff',
  ];
  printTable(
    ['In ms, usual → tenfold', 'Page'],
    names.map((name, row) => [name, `${figure(usual[row])} → ${figure(tenfold[row])}`]),
  );
});
