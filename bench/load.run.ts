import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { bash, script, shell, startServerRig } from '../test/rig.ts';
import { cpuMs, figure, median, printTable, rssMb, timed } from './measure.ts';

const report = (rows) => printTable(['What', 'Figure'], rows);

async function cpuShare(pid, forMs = 10_000) {
  const before = cpuMs(pid);
  await sleep(forMs);
  return `${figure((100 * (cpuMs(pid) - before)) / forMs)}% of a core`;
}

async function inGroups(count, size, make) {
  const made = [];
  while (made.length < count) made.push(...(await Promise.all(Array.from({ length: size }, make))));
  return made;
}

const stopTime = (session) =>
  timed(async () => {
    const [{ id }] = await session.tasks();
    await session.stopTask(id);
    await session.until(({ tasks }) => tasks[0]?.id !== id);
  });

test('30 real agents, each with a task, five of them streaming', async () => {
  const rig = await startServerRig({ flags: ['--max-agents', '30'] });
  const sessions = await inGroups(30, 2, async () => {
    const session = await rig.open();
    await session.ask(script(shell('sleep 3600')));
    return session;
  });
  const withTasks = await cpuShare(rig.server.pid);
  const stops = async (some) => {
    const times = [];
    for (const session of some) times.push(await stopTime(session));
    return `${figure(median(times))} ms, ${figure(Math.max(...times))} ms at worst`;
  };
  for (const session of sessions.slice(20)) await session.ask(script(shell('sleep 3600')));
  const quiet = await stops(sessions.slice(20));
  for (const session of sessions.slice(0, 5)) await session.send(script({ words: 100_000, everyMs: 5 }));
  const streaming = await cpuShare(rig.server.pid);
  expect((await rig.client.sessions()).filter(({ tasks }) => tasks.length === 1)).toHaveLength(30);
  const [busy, rss] = [await stops(sessions.slice(5, 20)), rssMb(rig.server.pid)];
  for (const session of sessions) await session.stop();
  await sleep(15_000);
  report([
    ['Server CPU with 30 running tasks', withTasks],
    ['The same, with five replies streaming 200 tokens a second each', streaming],
    ['Server RSS then', `${figure(rss)} MB`],
    ['Stop a task until its row is gone, with no reply streaming', quiet],
    ['The same, with the five streaming', busy],
    ['Server CPU with 30 idle agents', await cpuShare(rig.server.pid)],
  ]);
});

/** Records a turn of the real Claude Code, and gives a server whose agents replay it `times` over for each message. */
async function replaying(times) {
  const real = await startServerRig();
  await (await real.open()).ask(script({ words: 3, ...bash('seq 50') }, { words: 3 }));
  const [run] = readdirSync(join(real.dataDir, 'runs'));
  const lines = readFileSync(join(real.dataDir, 'runs', run, 'out-0'), 'utf8').split('\n');
  const frames = lines.filter((line) => line.startsWith('{') && !/"(control_response|command_lifecycle)"/.test(line));
  await real.kill('SIGTERM');
  const rig = await startServerRig({
    flags: ['--claude-path', join(import.meta.dirname, 'replay-agent.sh'), '--max-agents', '500'],
  });
  const isEnd = (line) => JSON.parse(line).type === 'result';
  const [body, end] = [frames.filter((line) => !isEnd(line)), frames.find(isEnd)];
  const copies = Array.from({ length: times }, (_, n) => body.join('\n').replaceAll('toolu_', `toolu_${n}`));
  writeFileSync(rig.path('frames'), `${copies.join('\n')}\n${end}\n`);
  return rig;
}

test('500 sessions of replayed frames', async () => {
  const rig = await replaying(10);
  const sessions = await inGroups(500, 4, async () => {
    const session = await rig.open();
    await session.ask(rig.path('frames'));
    return session;
  });
  const allAtOnce = await timed(() => Promise.all(sessions.map((session) => session.ask(rig.path('frames')))));
  expect((await rig.client.sessions()).filter(({ pid, status }) => pid && status === 'idle')).toHaveLength(500);
  const rss = rssMb(rig.server.pid);
  await rig.kill();
  report([
    ['500 sessions each replay a turn of 10 tool calls at once', `${figure(allAtOnce)} ms`],
    ['Server RSS then', `${figure(rss)} MB`],
    ['Restart after `kill -9`, attached to all 500', `${figure(await timed(rig.start))} ms`],
  ]);
});

test('a million events, with two clients that never read', async () => {
  const rig = await replaying(1000);
  const session = await rig.open();
  for (const path of ['events', `sessions/${session.id}/events`]) {
    const [response] = await once(
      get(`${rig.url}/api/${path}`, { headers: { authorization: `Bearer ${rig.token}` } }),
      'response',
    );
    response.on('error', () => {}).pause();
  }
  const rows = [];
  const ms = await timed(async () => {
    for (const mark of [100_000, 250_000, 500_000, 750_000, 1_000_000]) {
      while ((await session.state()).lastEventId < mark) {
        await session.send(rig.path('frames'));
        await expect.poll(async () => (await session.state()).status).toBe('idle');
      }
      rows.push(figure(rssMb(rig.server.pid)));
    }
  });
  report([
    ['Server RSS after 0.1, 0.25, 0.5, 0.75 and 1 million events', `${rows.join(', ')} MB`],
    ['Events stored a second', 1e9 / ms],
  ]);
});
