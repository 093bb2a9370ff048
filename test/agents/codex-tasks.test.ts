import { expect, test } from 'vitest';
import { blockUntil, eventOf, eventually, logOf, script } from '../rig.ts';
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

test('a result that the model collected itself wakes nothing', async () => {
  const poll = () => ({
    tool: 'write_stdin',
    input: { session_id: Number(/session ID (\d+)/.exec(lastInput(rig))[1]), yield_time_ms: 30_000 },
  });
  const respond = ({ prompt, step }) =>
    prompt === 'collect' ? (step === 0 ? { say: 'Waiting.', ...poll() } : { say: 'Got it.' }) : undefined;
  const { rig, session } = await start(codex, unasked, { respond });
  await session.ask(script(shell(blockUntil('go'))));
  await session.send('collect');
  await said(session, 'Waiting.');
  rig.touch('go');
  expect(await story(session)).toEqual(['user: DONE', 'user: Waiting.\n\nGot it.']);
  expect(lastInput(rig)).toContain('Process exited with code 0');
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
  const input = `text(JSON.stringify(await tools.exec_command(${JSON.stringify(shell(blockUntil('go')).input)})))`;
  await session.ask(script({ tool: 'exec', input }));
  expect(await session.tasks()).toMatchObject([{ kind: 'shell', command: blockUntil('go') }]);
  rig.touch('go');
  expect(await story(session)).toEqual(['user: DONE', 'task: WOKE completed']);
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
