import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  bash,
  blockUntil,
  endedTurn,
  eventOf,
  eventually,
  logOf,
  script,
  shell,
  startServerRig,
  subagent,
  write,
} from '../rig.ts';

const spoolOf = ({ dataDir }) => readFileSync(join(dataDir, 'runs', readdirSync(join(dataDir, 'runs'))[0], 'out-0'));
const limitFileSize = (pid, bytes) => execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:unlimited`]);

test.each(['SIGTERM', 'SIGKILL'])('tasks, an approval, the queue and a reply go on through %s', async (signal) => {
  const rig = await startServerRig();
  const session = await rig.open();
  const reply = { say: 'before ', words: 50, everyMs: 5, gate: 'go' };
  const first = await session.send(
    script(shell('sleep 640'), subagent(write(rig.path('report')), { gate: 'never' }), reply),
  );
  const queued = await session.send('queued');
  const ended = first.turn();
  const before = await session.until(({ requests, turn }) => requests.length > 0 && turn?.hasText);
  await rig.kill(signal);
  await rig.start();
  const { pid, requests, messages, tasks } = before;
  expect(await session.state()).toMatchObject({
    pid,
    requests,
    messages,
    tasks: tasks.map(({ id, startedAt }) => ({ id, startedAt })),
  });
  await session.answer(requests[0].id, { decision: 'allow' });
  rig.model.open('go');
  expect((await ended).text.match(/w\d+/g)).toEqual(Array.from({ length: 50 }, (_, n) => `w${n}`));
  expect((await queued.turn()).text).toBe('ECHO queued');
  await eventually(() => rig.exists('report'));
});

test('what ran while no server was up is logged with its own times, and summed up with its cost', async () => {
  const rig = await startServerRig();
  const session = await rig.open();
  await session.ask(script(shell(blockUntil('built')), { say: 'started' }));
  await rig.kill();
  rig.touch('built');
  await eventually(() => spoolOf(rig).includes('"result":"WOKE completed"'));
  const restartedAt = Date.now();
  await rig.start();
  expect((await endedTurn(session, 'task')).endedAt).toBeLessThanOrEqual(restartedAt);
  const { absence } = await session.state();
  expect([absence.turns, absence.tasksEnded, absence.costUsd > 0]).toEqual([1, 1, true]);
  expect((await rig.api.updateSession({ sessionId: session.id, unread: false })).absence).toBeNull();
});

test('stopping the server ends idle agents and leaves working ones', async () => {
  const rig = await startServerRig();
  const [idle, busy] = [await rig.open(), await rig.open()];
  await idle.ask('hello');
  await busy.ask(script(shell('sleep 641')));
  const { pid } = await busy.state();
  await rig.kill('SIGTERM');
  expect(rig.processes('stream-json')).toEqual([pid]);
});

test('a large message reaches the agent once though the server dies as it answers, and half a line never does', async () => {
  const rig = await startServerRig();
  const session = await rig.open();
  await session.ask(script(shell('sleep 642')));
  const { pid } = await session.state();
  process.kill(pid, 'SIGSTOP');
  const [id, text] = [randomUUID(), `${'long '.repeat(100_000)}end`];
  await session.send(text, { id });
  await rig.kill();
  const [run] = readdirSync(join(rig.dataDir, 'runs'));
  await once(
    connect(join(rig.dataDir, 'runs', run, 'socket'))
      .resume()
      .end('{"type":"user","mess'),
    'close',
  );
  process.kill(pid, 'SIGCONT');
  await rig.start();
  await session.ask(text, { id });
  await session.ask('after');
  expect(rig.model.requests.filter(({ reply }) => reply.say?.endsWith('long end'))).toHaveLength(1);
  expect((await session.state()).pid).toBe(pid);
});

test('after a reboot, the session says what was lost, reuses no event id, and resumes', async () => {
  const rig = await startServerRig();
  const session = await rig.open();
  const sent = await session.send(script(shell('sleep 643', 'dev server'), { say: 'busy', gate: 'never' }));
  const { lastEventId } = await session.until(({ turn }) => turn?.hasText);
  await rig.kill();
  for (const pid of [...rig.processes('keeper.js'), ...rig.processes()])
    execFileSync('sh', ['-c', `kill -9 ${pid} 2>/dev/null; true`]);
  await eventually(() => rig.processes().length === 0);
  await rig.start();
  expect(await sent.turn()).toMatchObject({
    status: 'failed',
    text: 'busy',
    error: { message: expect.stringContaining('machine restarted') },
  });
  const state = await session.state();
  expect(state).toMatchObject({
    pid: null,
    status: 'idle',
    unread: true,
    endedTasks: [{ title: 'dev server', outcome: 'lost' }],
  });
  expect(state.lastEventId).toBeGreaterThan(lastEventId + 1_000_000);
  expect((await session.ask('back')).text).toBe('ECHO back');
});

test('a full disk refuses a message, says so, ends no agent, and loses nothing', async () => {
  const rig = await startServerRig();
  const session = await rig.open();
  await session.ask(script(shell(blockUntil('built'), script({ words: 500 })), shell('sleep 644')));
  const { pid } = await session.state();
  const [keeper] = rig.processes('keeper.js');
  const updates = rig.api.updates()[Symbol.asyncIterator]();
  await updates.next();

  limitFileSize(rig.server.pid, 0);
  await expect(session.send('unsent')).rejects.toMatchObject({ code: 'storage_failed', delivery: 'not_sent' });
  await expect(rig.open()).rejects.toMatchObject({ code: 'storage_failed' });
  limitFileSize(keeper, spoolOf(rig).length + 3000);
  rig.touch('built');
  expect((await updates.next()).value).toMatchObject({
    type: 'problem',
    problem: expect.stringContaining('Holdfast cannot'),
  });
  await eventually(() => rig.model.requests.some(({ reply }) => reply.words));
  await updates.return();

  limitFileSize(keeper, 'unlimited');
  limitFileSize(rig.server.pid, 'unlimited');
  expect((await endedTurn(session, 'task')).text.match(/w\d+/g)).toEqual(
    Array.from({ length: 500 }, (_, n) => `w${n}`),
  );
  expect(await session.state()).toMatchObject({ pid, messages: [], tasks: [{ command: 'sleep 644' }] });
  expect([rig.modelHeard('unsent'), (await logOf(session)).filter(({ type }) => type === 'task.ended').length]).toEqual(
    [false, 1],
  );
});

test('a damaged database stops the server with a clear error, and ends no agent', async () => {
  const rig = await startServerRig();
  const session = await rig.open();
  await session.ask(script(shell('sleep 645')));
  const { pid } = await session.state();
  await eventOf(session, 'task.started');
  await rig.kill();
  for (const suffix of ['-wal', '-shm']) rmSync(join(rig.dataDir, `holdfast.db${suffix}`));
  writeFileSync(join(rig.dataDir, 'holdfast.db'), 'garbage'.repeat(1000));
  await expect(rig.start()).rejects.toThrow(/cannot use .*holdfast\.db.*not a database/);
  expect([rig.processes().includes(pid), rig.processes('sleep 645').length > 0]).toEqual([true, true]);
});

test('a process whose start a full disk cut short is not used', async () => {
  const rig = await startServerRig();
  const session = await rig.open();
  await session.ask('hello');
  // The agent is held up in its start for as long as nothing is written to this pipe.
  execFileSync('mkfifo', [rig.path('prompt')]);
  const { pid: first } = await session.state();
  const changing = session.set({ extraArgs: [`--append-system-prompt-file=${rig.path('prompt')}`] });
  const { pid } = await session.until((state) => state.pid && state.pid !== first);
  limitFileSize(rig.server.pid, 0);
  await writeFile(rig.path('prompt'), 'Speak like a pirate.');
  await expect(changing).rejects.toMatchObject({ code: 'storage_failed' });
  limitFileSize(rig.server.pid, 'unlimited');
  await session.ask('again');
  expect([(await session.state()).pid === pid, rig.modelHeard('like a pirate')]).toEqual([false, false]);
});

test('a failure that would repeat holds the queue, also when it came while no server was up', async () => {
  const rig = await startServerRig();
  const session = await rig.open({ spendingLimit: 0.000_01 });
  await session.send(script({ say: 'busy', gate: 'go' }));
  await session.send('queued');
  await eventOf(session, 'text.delta');
  await rig.kill();
  rig.model.open('go');
  await eventually(() => spoolOf(rig).includes('budget_exhausted'));
  await rig.start();
  const { error } = await eventOf(session, 'turn.ended');
  expect((await session.idle()).messages).toMatchObject([{ state: 'held', reason: error.message }]);
});

test('an agent whose data folder was deleted works on, and its keeper goes with it', async () => {
  const rig = await startServerRig();
  const session = await rig.open();
  await session.ask(script(shell(blockUntil('built'), script({ words: 8000, ...bash('touch heard') }))));
  const { pid } = await session.state();
  await rig.kill();
  rmSync(rig.dataDir, { recursive: true });
  rig.touch('built');
  await eventually(() => rig.exists('heard'));
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => rig.processes('keeper.js')).toEqual([]);
});
