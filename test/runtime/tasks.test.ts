import { expect, test } from 'vitest';
import { claude } from '../../src/runtime/index.ts';
import {
  bash,
  blockUntil,
  endedTurn,
  eventOf,
  eventually,
  logOf,
  script,
  shell,
  startRuntimeRig,
  subagent,
} from '../rig.ts';

const monitor = (command) => ({ tool: 'Monitor', input: { description: 'a monitor', command, timeout_ms: 600_000 } });

test("lists commands, monitors, subagents and a subagent's own command, with their output", async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const reviewer = subagent(shell('echo inner; sleep 601', 'inner'), bash(blockUntil('never')));
  await session.ask(
    script(bash('echo foreground'), shell('echo outer; sleep 602', 'outer'), monitor('echo seen; sleep 603'), reviewer),
  );
  const { tasks } = await session.until(
    (state) => state.tasks.length === 4 && state.tasks.every(({ toolId }) => toolId),
  );
  expect(tasks).toMatchObject([
    { kind: 'shell', title: 'outer', command: 'echo outer; sleep 602' },
    { kind: 'monitor', command: 'echo seen; sleep 603', deadline: tasks[1].startedAt + 600_000 },
    { kind: 'subagent', title: 'a subagent' },
    { kind: 'shell', title: 'inner', parentId: tasks[2].id },
  ]);
  expect(tasks[0].deadline).toBeUndefined();
  for (const [index, text] of [
    [0, 'outer'],
    [1, 'seen'],
    [3, 'inner'],
  ]) {
    await expect.poll(() => session.taskOutput(tasks[index].id)).toContain(text);
  }
});

test('lists a workflow', async () => {
  const rig = await startRuntimeRig({ claudeSettings: { permissions: { allow: ['Bash', 'Workflow'] } } });
  const session = await rig.open();
  const source = `export const meta = { name: 'audit', description: 'Audit it', phases: [] };
    await agent(${JSON.stringify(script(bash(blockUntil('go'))))});`;
  await session.ask(script({ tool: 'Workflow', input: { script: source } }, { say: 'started' }));
  expect(await session.tasks()).toMatchObject([{ kind: 'workflow' }]);
  rig.touch('go');
  expect((await endedTurn(session, 'task')).text).toBe('WOKE completed');
});

test("keeps the user's own limit on background commands, shows it, and says that the agent ended the task", async () => {
  const rig = await startRuntimeRig({ env: { BASH_DEFAULT_BACKGROUND_TIMEOUT_MS: '7200000' } });
  const session = await rig.open();
  const brief = bash('echo partial; sleep 605', { run_in_background: true, timeout: 1000 });
  await session.ask(script(shell('sleep 604'), brief, { say: 'started' }));
  const [task] = await session.tasks();
  expect(task.deadline).toBe(task.startedAt + 7_200_000);
  const ended = await eventOf(session, 'task.ended');
  expect(ended).toMatchObject({ outcome: 'stopped', endedBy: 'agent' });
  expect(await session.taskOutput(ended.taskId)).toContain('partial');
});

test('a stopped task is marked as stopped by the user, and no follow-up is waited for', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script(shell('sleep 606'), { say: 'started' }));
  const [task] = await session.tasks();
  await session.stopTask(task.id);
  const state = await session.until(({ tasks }) => tasks.length === 0);
  expect(state).toMatchObject({ status: 'idle', endedTasks: [{ id: task.id, outcome: 'stopped', endedBy: 'user' }] });
  await session.stopTask(task.id);
  await expect(session.stopTask('unknown')).rejects.toMatchObject({ code: 'not_found' });
});

test('a task whose stop fails stays listed and unmarked, alone or in a Stop, and its result still arrives', async () => {
  const real = claude();
  const connect = (link) => {
    const driver = real.connect(link);
    return {
      ...driver,
      stopTask: (task) => (task.title === 'stubborn' ? Promise.reject(new Error('no way')) : driver.stopTask(task)),
    };
  };
  const rig = await startRuntimeRig({ runtime: { adapters: [{ ...real, connect }] } });
  const session = await rig.open();
  await session.ask(script(shell(blockUntil('go'), 'stubborn'), shell('sleep 607'), { say: 'started' }));
  const [stubborn] = await session.tasks();
  const failure = {
    code: 'stop_failed',
    message: expect.stringMatching(/stubborn.*no way/),
    tasks: [{ id: stubborn.id }],
  };
  await expect(session.stopTask(stubborn.id)).rejects.toMatchObject(failure);
  await expect(session.stop()).rejects.toMatchObject(failure);
  const { tasks } = await session.until((state) => state.tasks.length === 1);
  expect([tasks[0].id, tasks[0].stopping, tasks[0].stopError]).toEqual([stubborn.id, undefined, 'no way']);
  rig.touch('go');
  expect((await endedTurn(session, 'task')).status).toBe('completed');
  expect(rig.modelHeard(`<task-id>${stubborn.id}</task-id>`)).toBe(true);
});

test('an interrupt spares tasks, and holds queued and steered messages until a person sends them', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const first = await session.send(
    script(shell('sleep 608'), subagent(bash(blockUntil('never'))), { say: 'busy', gate: 'never' }),
  );
  await eventOf(session, 'text.delta');
  const steered = await session.send('steered', { delivery: 'steer' });
  await session.send('queued');
  await session.interrupt();
  expect((await first.turn()).status).toBe('interrupted');
  await session.ask('something else');
  const state = await session.state();
  expect([state.status, state.tasks.length, state.messages.map((message) => message.state)]).toEqual([
    'background',
    2,
    ['held', 'held'],
  ]);
  await rig.api.sendMessageNow({ sessionId: session.id, messageId: steered.id });
  expect((await steered.turn()).text).toBe('ECHO steered');
  expect(rig.modelHeard('"queued"')).toBe(false);
});

test('an interrupt right behind a send always ends or withdraws it', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  for (let round = 0; round < 15; round++) {
    const sending = session.send(script({ say: 'endless', gate: 'never' }));
    if (round % 3 > 0) await sending;
    if (round % 3 > 1) await session.until(({ turn }) => turn);
    await session.interrupt();
    await sending;
    await session.idle();
  }
  expect(new Set((await session.turns()).map(({ status }) => status))).toEqual(new Set(['interrupted']));
});

test('Stop ends a woken turn and every task, and the agent stays quiet until it is spoken to', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const reviewer = subagent(bash(blockUntil('never')));
  // The word of either stop may wake the agent, and no real model answers before the interrupt arrives.
  const slowToAnswer = script({ gate: 'never' });
  reviewer.input.description = slowToAnswer;
  const build = shell(blockUntil('built'), script({ say: 'woke', gate: 'never' }));
  await session.ask(script(shell('sleep 609', slowToAnswer), reviewer, build));
  await eventually(() => rig.processes('-e never').length);
  rig.touch('built');
  await eventOf(session, 'text.delta', ({ text }) => text === 'woke');
  await session.send('queued');
  await session.stop();
  await eventOf(session, 'session.settled');
  expect(await session.state()).toMatchObject({ status: 'idle', tasks: [], messages: [{ state: 'held' }] });
  const woken = (await session.turns()).filter(({ cause }) => cause === 'task');
  expect(new Set(woken.map(({ status }) => status))).toEqual(new Set(['interrupted']));
  expect(rig.processes('sleep 609')).toEqual([]);
  rig.model.open('never');
  expect((await session.ask('back')).status).toBe('completed');
});

test('a foreground command can be moved to the background', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const sent = await session.send(script(bash(blockUntil('go')), { say: 'free again' }));
  const { tool } = await eventOf(session, 'tool.started');
  await eventually(() => rig.processes('-e go').length);
  await rig.api.moveToBackground({ sessionId: session.id, toolId: tool.id });
  expect((await sent.turn()).text).toBe('free again');
  expect(await session.tasks()).toMatchObject([{ kind: 'shell', command: blockUntil('go'), toolId: tool.id }]);
  await expect(rig.api.moveToBackground({ sessionId: session.id, toolId: 'unknown' })).rejects.toMatchObject({
    code: 'conflict',
  });
});

test('shows the ports that a task listens on', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const server = `node -e 'const s = require("http").createServer().listen(0, "127.0.0.1", () => console.log(s.address().port + ""))'`;
  await session.ask(script(shell('sleep 610'), shell(server), { say: 'started' }));
  const { tasks } = await session.until((state) => state.tasks[1].ports);
  expect([tasks[0].ports, tasks[1].ports]).toEqual([undefined, [Number(await session.taskOutput(tasks[1].id))]]);
});

test('serves the last MiB of a flood of output, also after the agent is gone, and logs none of it', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script(shell('yes é | head -n 2000000; echo last'), { say: 'started' }));
  const { taskId } = await eventOf(session, 'task.ended');
  await session.idle();
  await rig.reopen();
  const { text, end } = await rig.api.getTaskOutput({ sessionId: session.id, taskId });
  expect([Buffer.byteLength(text) <= 2 ** 20, text.length > 600_000, text.includes('\ufffd')]).toEqual([
    true,
    true,
    false,
  ]);
  expect(text).toContain('é\nlast\n');
  expect((await rig.api.getTaskOutput({ sessionId: session.id, taskId, after: end })).text).toBe('');
  expect(JSON.stringify(await logOf(rig.runtime.session(session.id))).length).toBeLessThan(20_000);
});

test('a monitor outlasts /clear, and its output stays readable', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script(monitor(`${blockUntil('go')}; echo seen; sleep 613`)));
  await session.ask('/clear');
  rig.touch('go');
  await endedTurn(session, 'task');
  expect(await session.taskOutput((await session.tasks())[0].id)).toContain('seen');
});

test('a subagent that its own command resumes is listed again, and the session is not idle until it has reported', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script(subagent(shell(blockUntil('go')), { say: 'waiting' })));
  await endedTurn(session, 'task');
  const idle = session.idle();
  rig.touch('go');
  await idle;
  const starts = (await logOf(session)).flatMap((event) => (event.type === 'task.started' ? event.task.kind : []));
  expect(starts).toEqual(['subagent', 'shell', 'subagent']);
  expect((await session.turns()).map(({ cause }) => cause)).toEqual(['user', 'task', 'task']);
});

test('a foreground subagent is not listed; its command is, and the log says that the agent ended it', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const helper = subagent(shell('sleep 614'), { gate: 'never' });
  helper.input.run_in_background = false;
  await session.send(script(helper));
  expect((await session.until(({ tasks }) => tasks.length > 0)).tasks).toMatchObject([{ kind: 'shell' }]);
  await session.interrupt();
  expect((await session.idle()).endedTasks).toMatchObject([{ outcome: 'stopped', endedBy: 'agent' }]);
});

test('Stop silences a monitor that never stops talking', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script(monitor('while :; do echo again; sleep 0.1; done')));
  await endedTurn(session, 'task');
  await session.stop();
  await eventOf(session, 'session.settled');
  expect(await session.state()).toMatchObject({ status: 'idle', endedTasks: [{ endedBy: 'user' }] });
});
