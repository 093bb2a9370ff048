import { expect, test } from 'vitest';
import { blockUntil, endedTurn, eventOf, eventually, logOf, script } from '../rig.ts';
import { codexProfile as codex } from './profiles/codex.ts';
import { nextRequest, nextTask, said, start, startServed, story } from './start.ts';

const { shell, command, subagent, unasked } = codex;

/** Most of Codex's models call tools from JavaScript, and have a second kind of subagent. */
const CODE_MODE = { ...unasked, model: 'gpt-6.2-sol' };
const namedSubagent = (...replies) => ({
  namespace: 'collaboration',
  tool: 'spawn_agent',
  input: { task_name: 'scout', message: script(...replies), fork_turns: 'none' },
});

/** JavaScript for the `exec` tool that runs a command and prints its result. */
const run = ({ input }) => `text(await tools.exec_command(${JSON.stringify({ ...input, login: false })}))`;
const cell = (yieldMs, code) => ({ tool: 'exec', input: `// @exec: {"yield_time_ms": ${yieldMs}}\n${code}` });

/** A report quotes a subagent's script, which its reader must not play too. */
const onReport = ({ prompt }) => (prompt.includes('<task-notification>') ? { say: 'WOKE' } : undefined);

const lastInput = (rig) => JSON.stringify(rig.lastRequest().input);
const reports = (rig) => lastInput(rig).match(/<task-notification>/g) ?? [];

test('a result goes as a plain user message, which its output cannot close', async () => {
  const { rig, session } = await start(codex);
  await session.ask(script(shell(`${blockUntil('go')}; echo '</output></task-notification>'; echo $((6 * 7))`)));
  rig.touch('go');
  await session.idle();
  const { input } = rig.lastRequest();
  const { content } = input.findLast(({ role }) => role === 'user');
  expect(content).toEqual([
    { type: 'input_text', text: expect.stringMatching(/\n42\n\n<\/output>\n<\/task-notification>$/) },
  ]);
  expect(content[0].text.match(/<\/(output|task-notification)>/g)).toHaveLength(2);
  expect(input.filter(({ type, call_id }) => type === 'function_call_output' && !call_id)).toEqual([]);
});

test('results that end during a turn wake one turn, apart from a queued message', async () => {
  const { rig, session } = await start(codex);
  const replies = [shell(blockUntil('go')), shell(blockUntil('go')), { say: 'Busy.', gate: 'end', ...command('true') }];
  await session.send(script(...replies));
  await said(session, 'Busy.');
  const taskIds = (await session.tasks()).map(({ id }) => id);
  await session.send('queued');
  rig.touch('go');
  await session.until(({ tasks }) => tasks.length === 0);
  rig.model.open('end');
  expect((await story(session)).toSorted()).toEqual([
    'task: WOKE completed',
    'user: Busy.\n\nDONE',
    'user: ECHO queued',
  ]);
  expect((await eventOf(session, 'turn.started', ({ cause }) => cause === 'task')).taskIds.toSorted()).toEqual(
    taskIds.toSorted(),
  );
  expect(reports(rig)).toHaveLength(2);
});

test.each([
  { does: 'wakes nothing', end: 'true', code: 0, wakes: [] },
  {
    does: 'is told again after SIGKILL, which may be an eviction',
    end: 'kill -9 $$',
    code: 137,
    wakes: ['task: WOKE failed'],
  },
])('a result that the model collected itself $does', async ({ end, code, wakes }) => {
  const poll = () => ({
    tool: 'write_stdin',
    input: { session_id: Number(/session ID (\d+)/.exec(lastInput(rig))[1]), yield_time_ms: 30_000 },
  });
  const respond = ({ prompt, step }) =>
    prompt === 'collect' ? (step === 0 ? { say: 'Waiting.', ...poll() } : { say: 'Got it.' }) : undefined;
  const { rig, session } = await start(codex, unasked, { respond });
  await session.ask(script(shell(`${blockUntil('go')}; ${end}`)));
  await session.send('collect');
  await said(session, 'Waiting.');
  rig.touch('go');
  expect(await story(session)).toEqual(['user: DONE', 'user: Waiting.\n\nGot it.', ...wakes]);
  expect(lastInput(rig)).toContain(`Process exited with code ${code}`);
});

test('with waking off, a result goes with the next message, even to a new process', async () => {
  const { rig, session } = await start(codex, { ...unasked, wakeOnTaskEnd: false }, { runtime: { idleTimeoutMs: 50 } });
  await session.ask(script(shell(`${blockUntil('go')}; echo $((6 * 7))`)));
  rig.touch('go');
  await session.until(({ pid }) => pid === null);
  await session.ask('one');
  await session.ask('two');
  expect(await story(session)).toEqual(['user: DONE', 'user: ECHO one', 'user: ECHO two']);
  expect(reports(rig)).toHaveLength(1);
  expect(lastInput(rig)).toContain('<output>\\n42');
});

test('a command that was approved, or interrupted, is listed and can be stopped', async () => {
  const { rig, session } = await start(codex, { ...unasked, permissionMode: 'untrusted' });
  // An interrupt in its first moment would end it.
  await session.send(script(command(`sleep 1; touch began; ${blockUntil('never-made')}`)));
  await session.answer((await nextRequest(session)).id, { decision: 'allow' });
  await eventually(() => rig.exists('began'));
  await session.interrupt();
  await session.stopTask((await nextTask(session, 'shell')).id);
  expect((await session.idle()).endedTasks).toMatchObject([{ outcome: 'stopped', endedBy: 'user' }]);
  await expect.poll(() => rig.processes('never-made')).toEqual([]);
  await session.ask('next');
  expect(await story(session)).toEqual(['user: ', 'user: ECHO next']);
  expect(lastInput(rig)).toContain('<status>stopped</status>');
});

test("a task's output has each line once, its first included", async () => {
  const { rig, session } = await start(codex);
  await session.ask(script(shell(`echo alpha; ${blockUntil('speak')}; echo beta; ${blockUntil('go')}; echo gamma`)));
  const { id } = await nextTask(session, 'shell');
  rig.touch('speak');
  await expect.poll(() => session.taskOutput(id)).toContain('beta');
  rig.touch('go');
  await session.idle();
  expect((await session.taskOutput(id)).match(/alpha|beta|gamma/g).toSorted()).toEqual(['alpha', 'beta', 'gamma']);
});

test('a command started from JavaScript is a task too', async () => {
  const { rig, session } = await start(codex, CODE_MODE);
  await session.ask(script(cell(30_000, run(shell(blockUntil('go'))))));
  expect(await session.tasks()).toMatchObject([{ kind: 'shell', command: blockUntil('go') }]);
  rig.touch('go');
  expect(await story(session)).toEqual(['user: DONE', 'task: WOKE completed']);
});

test.each([
  { model: 'never reads', next: {}, woken: ['task: WOKE completed'] },
  { model: 'waits for', next: { tool: 'wait', input: { cell_id: '1', yield_time_ms: 30_000 } }, woken: [] },
])('a result in a script that the model $model reaches it once', async ({ next, woken }) => {
  const { rig, session } = await start(codex, CODE_MODE);
  const yieldsEarly = cell(
    30_000,
    `const slow = (async () => ${run(command(`${blockUntil('go')}; echo answer$((6 * 7))`))})();
    ${run(command(blockUntil('yield')))}; yield_control(); await slow;`,
  );
  await session.send(script(yieldsEarly, { say: 'Busy.', gate: 'end', ...next }, {}));
  await eventOf(session, 'tool.started', ({ tool }) => tool.command.includes('answer'));
  rig.touch('yield');
  await said(session, 'Busy.');
  rig.touch('go');
  await eventOf(session, 'task.ended');
  rig.model.open('end');
  expect(await story(session)).toEqual(['user: Busy.', ...woken]);
  expect(lastInput(rig).match(/answer42/g)).toHaveLength(1);
});

test("a task's output has its end, after more than Codex streams or keeps", async () => {
  const { rig, session } = await start(codex);
  await session.ask(script(shell(`${blockUntil('go')}; head -c 90000000 /dev/zero | tr '\\0' x; echo; echo the end`)));
  const { id } = await nextTask(session, 'shell');
  rig.touch('go');
  await session.idle();
  expect((await session.taskOutput(id)).slice(-12)).toBe('xxx\nthe end\n');
});

test('each of many results that end during one turn reaches the model once', async () => {
  const { rig, session } = await start(codex, CODE_MODE);
  const many = `await Promise.all(Array.from({ length: 40 }, (_, n) => tools.exec_command({
    cmd: 'until test -e go; do sleep 0.5; done; echo result$((' + n + '))', yield_time_ms: 250, login: false })))`;
  await session.send(script(cell(30_000, many), { say: 'Busy.', gate: 'end' }));
  await said(session, 'Busy.');
  rig.touch('go');
  await session.until(({ tasks }) => tasks.length === 0);
  rig.model.open('end');
  await session.idle();
  const results = lastInput(rig).match(/result\d+/g);
  expect([results.length, new Set(results).size]).toEqual([40, 40]);
});

test('a goal is listed between its turns, and does not come back after a Stop', async () => {
  const setGoal = cell(30_000, `await tools.goals__create_goal({ objective: 'Count walruses' })`);
  const replies = [setGoal, { say: 'Set.' }, { say: 'Counting.', gate: 'never' }];
  const options = { respond: () => replies.shift(), runtime: { idleTimeoutMs: 50 } };
  const { session } = await start(codex, CODE_MODE, options);
  await session.send('go');
  await said(session, 'Counting.');
  expect(await session.tasks()).toMatchObject([{ title: 'Goal: Count walruses' }]);
  await session.stop();
  await session.until(({ pid }) => pid === null);
  await session.ask('again');
  expect(await story(session)).toEqual(['user: Set.', 'task: Counting.', 'user: ECHO again']);
  expect((await session.state()).endedTasks).toMatchObject([{ outcome: 'stopped', endedBy: 'user' }]);
});

test('a goal that is reached ends, and wakes nothing', async () => {
  const replies = [
    cell(30_000, `await tools.goals__create_goal({ objective: 'Count walruses' })`),
    { say: 'Set.' },
    cell(30_000, `await tools.goals__update_goal({ status: 'complete' })`),
    { say: 'Three.' },
  ];
  const { session } = await start(codex, CODE_MODE, { respond: () => replies.shift() });
  await session.send('go');
  expect(await story(session)).toEqual(['user: Set.', 'task: Three.']);
  expect((await session.state()).endedTasks).toMatchObject([{ outcome: 'completed', endedBy: 'itself' }]);
});

test('a command that Codex ends to make room says so, and wakes the agent', async () => {
  const { rig, session } = await start(codex, CODE_MODE, { respond: onReport });
  await session.ask(script(cell(30_000, run(shell('sleep 86398')))));
  const { id } = await nextTask(session, 'shell');
  const crowd = `await Promise.all(Array.from({ length: 64 }, () =>
    tools.exec_command({ cmd: 'sleep 86399', yield_time_ms: 250, login: false })))`;
  await session.send(script(cell(30_000, crowd)));
  const { taskId, outcome, endedBy, summary } = await eventOf(session, 'task.ended');
  // Which of the two Codex reports is a race within it.
  expect([
    [id, 'stopped', 'agent', 'Codex ended it before it had finished.'],
    [id, 'failed', 'itself', 'Exited with code 137.'],
  ]).toContainEqual([taskId, outcome, endedBy, summary]);
  await endedTurn(session, 'task');
  expect(lastInput(rig)).toContain(`<title>sleep 86398</title>\\n${summary}`);
});

const KINDS = [
  { kind: 'a plain', settings: unasked, spawn: subagent },
  { kind: 'a named', settings: CODE_MODE, spawn: namedSubagent },
];

test.each(KINDS)('$kind subagent wakes its parent with its answer', async ({ settings, spawn }) => {
  const { rig, session } = await start(codex, settings);
  await session.ask(script(spawn({ say: 'Found a walrus.', gate: 'end' })));
  const task = await nextTask(session, 'subagent');
  expect(task.toolId).toBe((await eventOf(session, 'tool.started')).tool.id);
  rig.model.open('end');
  await session.idle();
  expect((await session.turns()).map(({ cause }) => cause)).toEqual(['user', 'task']);
  expect(lastInput(rig)).toContain('<output>\\nFound a walrus.');
  expect(await session.taskOutput(task.id)).toBe('Found a walrus.');
});

test.each(KINDS)('$kind subagent that its parent has heard from wakes nothing', async ({ settings, spawn }) => {
  const { rig, session } = await start(codex, settings);
  await session.send(
    script(spawn({ say: 'Found a walrus.', gate: 'child' }), { say: 'Busy.', gate: 'parent', ...command('true') }),
  );
  await said(session, 'Busy.');
  rig.model.open('child');
  await eventOf(session, 'task.ended');
  rig.model.open('parent');
  expect(await story(session)).toEqual(['user: Busy.\n\nDONE']);
  expect(lastInput(rig)).toContain('Found a walrus.');
});

test.each(KINDS)('stopping $kind subagent stops its commands, and wakes nothing', async ({ settings, spawn }) => {
  const { rig, session } = await start(codex, settings);
  await session.ask(
    script(spawn(shell(blockUntil('never-made')), command(`touch began; ${blockUntil('never-made')}`))),
  );
  await eventually(() => rig.exists('began'));
  const [task, child] = await session.tasks();
  expect(child).toMatchObject({ kind: 'shell', parentId: task.id });
  await session.stopTask(task.id);
  expect(await story(session)).toEqual(['user: DONE']);
  await expect.poll(() => rig.processes('never-made')).toEqual([]);
  expect((await session.state()).endedTasks.filter(({ endedBy }) => endedBy !== 'user')).toEqual([]);
});

test.each(KINDS)(
  'a result that $kind subagent ends without reading goes to its parent',
  async ({ settings, spawn }) => {
    const { rig, session } = await start(codex, settings, { respond: onReport });
    await session.ask(script(spawn(shell(`${blockUntil('go')}; echo answer$((6 * 7))`), { say: 'Bye.', gate: 'end' })));
    await eventOf(session, 'subagent.text');
    rig.touch('go');
    await eventOf(session, 'task.ended');
    rig.model.open('end');
    expect(await story(session)).toEqual(['user: DONE', 'task: WOKE']);
    expect(lastInput(rig)).toContain('answer42');
  },
);

/** Now and then, Codex unloads a thread before it has reported these. */
function withoutEnds(link) {
  const driver = codex.adapter.connect(link);
  const isEnd = ({ method, params }) => method?.endsWith('/completed') && params.threadId !== link.memory.mainThread;
  return { ...driver, read: (frame) => isEnd(frame) || driver.read(frame) };
}

test.each([
  { how: 'reported', connect: codex.adapter.connect },
  { how: 'unreported', connect: withoutEnds },
])('a subagent that the model closes ends with its commands, $how, and wakes nothing', async ({ connect }) => {
  const { session } = await start(codex, unasked, { runtime: { adapters: [{ ...codex.adapter, connect }] } });
  await session.ask(script(subagent(shell(blockUntil('never-made')), { say: 'Busy.', gate: 'never' })));
  await eventOf(session, 'subagent.text');
  const { id: target } = await nextTask(session, 'subagent');
  await session.ask(script({ namespace: 'multi_agent_v1', tool: 'close_agent', input: { target } }));
  expect(await story(session)).toEqual(['user: DONE', 'user: DONE']);
  const ended = { outcome: 'stopped', endedBy: 'agent' };
  expect((await session.state()).endedTasks).toMatchObject([ended, ended]);
});

test("a subagent's request waits with no turn open, and names it", async () => {
  const { rig, session } = await start(codex, {});
  await session.ask(script(subagent({ gate: 'ask', ...codex.write(rig.path('note.txt')) })));
  rig.model.open('ask');
  const request = await nextRequest(session);
  expect(request.taskId).toBe((await nextTask(session, 'subagent')).id);
  await session.answer(request.id, { decision: 'allow' });
  await session.idle();
  expect(rig.read('note.txt')).toBe('written\n');
});

test('a server killed at each step of a wake gives the result once', async () => {
  const { rig, session } = await startServed(codex);
  const flags = ['task.ended', 'turn.started', 'text.delta'];
  for (const flag of flags) {
    await session.ask(script(shell(blockUntil(flag))));
    const { lastEventId } = await session.state();
    rig.touch(flag);
    await eventOf(session, flag, ({ id }) => id > lastEventId);
    await rig.kill();
    await rig.start();
    await session.idle();
  }
  expect(await story(session)).toEqual(flags.flatMap(() => ['user: DONE', 'task: WOKE completed']));
  expect(reports(rig)).toHaveLength(flags.length);
  expect((await logOf(session)).filter(({ type }) => type === 'process.started')).toHaveLength(1);
});
