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

/** In the page: resolves with its clock once it shows `text`. */
function whenShown(text) {
  return new Promise((resolve) => {
    const look = () =>
      document.body?.textContent.includes(text) ? resolve(performance.now()) : requestAnimationFrame(look);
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

async function busyMs(page, forMs) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  const read = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  await sleep(3000);
  const before = await read();
  await sleep(forMs);
  return ((await read()) - before) * 1000;
}

async function rigWith(turnCounts) {
  const rig = await startServerRig();
  await rig.kill('SIGTERM');
  const ids = await storeSessions(rig, turnCounts);
  await rig.start();
  return { rig, ids };
}

test('the page', async () => {
  const { rig, ids } = await rigWith([10, 10_000]);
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

  await page.reload();
  await session.send(script({ say: 'A **long** reply, with `code`.\n\n'.repeat(500), words: 100_000, everyMs: 5 }));
  await composerOf(page).click();
  await sleep(2000);
  await page.evaluate(timeFrames);
  await page.keyboard.type('the quick brown fox jumps over the lazy dog '.repeat(3), { delay: 50 });
  const gaps = await page.evaluate(() => window.gaps);
  await session.interrupt();

  await page.reload();
  await composerOf(page).blur();
  const idle = await busyMs(page, 10_000);
  await session.ask(script(shell('sleep 3600')));
  const ticking = await busyMs(page, 10_000);

  const tabs = [page];
  while (tabs.length < 10) tabs.push(await page.context().newPage());
  for (const tab of tabs) await tab.goto(`${rig.url}/sessions/${ids[0]}`).then(() => composerOf(tab).waitFor());
  const inTenTabs = await timed(() =>
    Promise.all([
      rig.client.session(ids[0]).ask('all tabs'),
      ...tabs.map((tab) => tab.getByText('ECHO all tabs').waitFor()),
    ]),
  );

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
      [
        'Frames dropped while typing beside a long reply',
        `${gaps.filter((gap) => gap > 1.5 * FRAME_MS).length} of ${gaps.length}`,
        '0',
      ],
      ['Main-thread work in 10 s: idle, and with a running clock', `${figure(idle)} ms, ${figure(ticking)} ms`, ''],
      ["A parked session's reply shown in ten tabs", `${figure(inTenTabs)} ms`, ''],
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
