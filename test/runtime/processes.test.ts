import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claude, createRuntime } from '../../src/runtime/index.ts';
import { bash, blockUntil, eventOf, eventually, logOf, script, shell, startRuntimeRig } from '../rig.ts';

const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

test('never parks during a task or the turn that it wakes, and counts each turn once across a resume', async () => {
  const rig = await startRuntimeRig({ runtime: { idleTimeoutMs: 1 } });
  const session = await rig.open({ model: 'sonnet', effort: 'high', thinking: false });
  await session.ask(
    script(shell(blockUntil('built'), script({ say: 'woke', words: 10, everyMs: 20 })), { say: 'started' }),
  );
  rig.touch('built');
  const { usage } = await session.until(({ pid }) => pid === null);
  expect((await session.turns()).map(({ status }) => status)).toEqual(['completed', 'completed']);
  await session.ask('back');
  expect(rig.lastRequest()).toMatchObject({
    model: expect.stringContaining('sonnet'),
    output_config: { effort: 'high' },
  });
  expect((await session.state()).usage.costUsd).toBeCloseTo((usage.costUsd / 3) * 4, 8);
});

test('at capacity the longest-idle process gives way', async () => {
  const rig = await startRuntimeRig({ runtime: { maxAgents: 2 } });
  const [first, second, third] = [await rig.open(), await rig.open(), await rig.open()];
  for (const session of [second, first, third]) await session.ask('hello');
  const pids = await Promise.all([first, second, third].map(async (session) => (await session.state()).pid !== null));
  expect(pids).toEqual([true, false, true]);
});

test('sends that race for one slot never run two agents, or end work', async () => {
  const rig = await startRuntimeRig({ runtime: { maxAgents: 1 } });
  const sessions = [await rig.open(), await rig.open(), await rig.open()];
  const sends = await Promise.allSettled(sessions.map((session) => session.ask(script(shell('sleep 620')))));
  expect(sends.map(({ reason }) => reason?.code ?? 'sent').sort()).toEqual(['at_capacity', 'at_capacity', 'sent']);
  expect(rig.processes('stream-json')).toHaveLength(1);
});

test('with no login, the turn and the list of agents say how to log in', async () => {
  const rig = await startRuntimeRig({ env: { ANTHROPIC_API_KEY: undefined } });
  const session = await rig.open();
  const advice = expect.stringContaining('claude auth login');
  expect((await session.ask('hello')).error).toEqual({ code: 'not_logged_in', message: advice });
  expect((await rig.api.getOffer({ sessionId: session.id })).login).toEqual({ state: 'logged_out', detail: advice });
});

test('a missing binary and a missing folder each say what to do', async () => {
  const rig = await startRuntimeRig({
    runtime: { adapters: [{ ...claude({ path: '/nowhere/claude' }), id: 'lost' }] },
  });
  await expect((await rig.open({}, 'lost')).send('hello')).rejects.toMatchObject({
    code: 'agent_not_installed',
    message: expect.stringMatching(/--claude-path.*\/nowhere\/claude/),
    delivery: 'not_sent',
  });
  mkdirSync(rig.path('gone'));
  const { id } = await rig.open({ cwd: rig.path('gone') });
  await rig.reopen();
  rmSync(rig.path('gone'), { recursive: true });
  await expect(rig.runtime.session(id).send('hello')).rejects.toThrow(/no folder .*gone.*choose another/);
});

test('a conversation that Claude Code has deleted is reported, and the session goes on', async () => {
  const rig = await startRuntimeRig();
  const { id } = await rig.open();
  await rig.runtime.session(id).ask('hello');
  await rig.reopen();
  rmSync(join(rig.home, '.claude/projects'), { recursive: true });
  const session = rig.runtime.session(id);
  expect((await session.ask('anew')).text).toBe('ECHO anew');
  expect((await eventOf(session, 'notice')).text).toContain('no longer has');
});

test("an agent gets its caller's environment, whose credentials are never stored", async () => {
  const rig = await startRuntimeRig({ env: { ONLY_SERVER: 'yes' }, claudeSettings: { env: { OTHER_KEY: 'hunter2' } } });
  const { ONLY_SERVER, ...rest } = rig.env;
  const environment = { ...rest, TEA: 'mint', ANTHROPIC_API_KEY: 'hunter2', DATABASE_URL: 'pg://me:hunter2@db' };
  const session = await rig.runtime.open({ agent: 'claude', trust: true, settings: { cwd: rig.cwd }, environment });
  await session.ask(script(bash('echo "$TEA $ONLY_SERVER $DATABASE_URL" > seen')));
  expect(rig.read('seen')).toBe('mint  pg://me:hunter2@db\n');
  await rig.reopen();
  await rig.runtime.session(session.id).ask(script(bash('echo "$TEA $ONLY_SERVER" > seen')));
  expect(rig.read('seen')).toBe('mint \n');
  const stored = filesIn(rig.dataDir).filter((path) => statSync(path).isFile());
  expect(stored.filter((path) => readFileSync(path).includes('hunter2'))).toEqual([]);
});

test("a keeper's files are bounded and the owner's alone, and both go with the agent", async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script({ words: 20_000 }));
  const spool = filesIn(join(rig.dataDir, 'runs'));
  expect(spool.reduce((bytes, path) => bytes + statSync(path).size, 0)).toBeLessThan(1.1 * 2 ** 20);
  expect([rig.dataDir, ...filesIn(rig.dataDir)].filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  await session.delete();
  await expect.poll(() => [rig.processes(), filesIn(join(rig.dataDir, 'runs'))]).toEqual([[], []]);
});

test('works in a data folder whose path is too long for a socket', async () => {
  const rig = await startRuntimeRig();
  const runtime = await createRuntime({ dataDir: join(rig.root, 'a (long) folder, '.repeat(8)), env: rig.env });
  const session = await runtime.open({ agent: 'claude', trust: true, settings: { cwd: rig.cwd } });
  expect((await session.ask('hello')).text).toBe('ECHO hello');
  await runtime.close();
});

test('a second runtime on a data folder is refused, and names the first', async () => {
  const rig = await startRuntimeRig();
  await expect(createRuntime({ dataDir: rig.dataDir, env: rig.env })).rejects.toMatchObject({
    code: 'data_folder_in_use',
    message: expect.stringContaining(`pid ${process.pid}`),
  });
});

test('an agent whose keeper is killed is ended, and the session resumes', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const sent = await session.send(script({ say: 'busy', gate: 'never' }));
  await eventOf(session, 'text.delta');
  const { pid } = await session.state();
  process.kill(rig.processes('keeper.js')[0], 'SIGKILL');
  expect((await sent.turn()).status).toBe('failed');
  await eventually(() => !rig.processes().includes(pid));
  expect((await session.ask('back')).text).toBe('ECHO back');
  expect((await logOf(session)).filter(({ type }) => type === 'process.ended')).toHaveLength(1);
});

test('a SIGTERM that strays to a keeper ends no work', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script(shell('sleep 660')));
  const { pid } = await session.state();
  process.kill(rig.processes('keeper.js')[0], 'SIGTERM');
  expect((await session.ask('still there')).status).toBe('completed');
  expect(await session.state()).toMatchObject({ pid, tasks: [{ command: 'sleep 660' }] });
});

test('closing does not wait for good on an end that cannot be reported', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask('hello');
  process.kill(rig.processes('keeper.js')[0], 'SIGSTOP');
  await rig.runtime.close({ agents: 'end' });
  expect(rig.processes()).toEqual([]);
});

/** A session whose process is held up in its start until `release`, with a message on its way to it. */
async function whileStarting() {
  const real = claude();
  const launch = async (context) => {
    const { command, args, env } = await real.launch(context);
    return { command: '/bin/sh', args: ['-c', `${blockUntil('go')}; exec "$@"`, 'sh', command, ...args], env };
  };
  const rig = await startRuntimeRig({ runtime: { adapters: [{ ...real, launch }] } });
  const session = await rig.open();
  const sending = session.send('early');
  await session.until(({ pid }) => pid);
  return { rig, session, sending, release: () => rig.touch('go') };
}

test('while a process starts, Stop holds the message, and a change of settings waits its turn', async () => {
  const { rig, session, sending, release } = await whileStarting();
  const changing = session.set({ model: 'sonnet' });
  await session.stop();
  release();
  await sending;
  expect(await changing).toMatchObject({ status: 'idle', messages: [{ state: 'held' }] });
  await session.ask('later');
  expect([rig.lastRequest().model, rig.modelHeard('"early"')]).toEqual([expect.stringContaining('sonnet'), false]);
});

test('deleting a session while its process starts fails the send, and leaves nothing', async () => {
  const { rig, session, sending } = await whileStarting();
  await Promise.all([expect(sending).rejects.toMatchObject({ delivery: 'not_sent' }), session.delete()]);
  expect([rig.processes(), readdirSync(join(rig.dataDir, 'runs'))]).toEqual([[], []]);
});

test('a partial list of agents does not wait for a slow one', async () => {
  const silent = { ...claude(), id: 'silent', launch: ({ env }) => ({ command: 'sleep', args: ['621'], env }) };
  const rig = await startRuntimeRig({ runtime: { adapters: [silent] } });
  const ids = (await rig.api.listAgents({ partial: true })).agents.map(({ id }) => id);
  expect([ids[0], ids.includes('silent')]).toEqual(['claude', false]);
});
