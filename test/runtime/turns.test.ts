import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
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
  startRuntimeRig,
  subagent,
} from '../rig.ts';

test("behaves as the user's own Claude Code: its prompt, CLAUDE.md and skills", async () => {
  const rig = await startRuntimeRig();
  writeFileSync(rig.path('CLAUDE.md'), 'Always brew oolong.');
  mkdirSync(join(rig.home, '.claude/skills/steep'), { recursive: true });
  writeFileSync(
    join(rig.home, '.claude/skills/steep/SKILL.md'),
    '---\nname: steep\ndescription: Steeps tea\n---\nSteep.',
  );
  const session = await rig.open();
  await session.ask('hello');
  expect(JSON.stringify(rig.lastRequest().system).length).toBeGreaterThan(3000);
  expect(rig.modelHeard('Always brew oolong.')).toBe(true);
  expect((await rig.api.getOffer({ sessionId: session.id })).commands.map(({ id }) => id)).toContain('steep');
  expect(await session.state()).toMatchObject({ title: 'hello', inForce: { permissionMode: 'default' } });
});

test('logs thinking, text, tool calls, their results and usage, in order', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const turn = await session.ask(script({ think: 'Hmm.', say: 'Looking.', ...bash('echo found') }, { say: 'Found.' }));
  expect(turn).toMatchObject({ cause: 'user', status: 'completed', text: 'Looking.\n\nFound.' });
  const log = await logOf(session);
  expect(log.filter(({ type }) => /^(turn|tool|thinking|message)/.test(type))).toMatchObject([
    { type: 'message.stored' },
    { type: 'message.sent' },
    { type: 'turn.started' },
    { type: 'message.taken' },
    { type: 'thinking.delta', text: 'Hmm.' },
    { type: 'tool.started', tool: { kind: 'command', command: 'echo found' } },
    { type: 'tool.ended', result: { failed: false, output: 'found' } },
    { type: 'turn.ended' },
  ]);
  const { usage, context } = await session.state();
  expect([usage.costUsd > 0, context.usedTokens > 0, context.windowTokens > 100_000]).toEqual([true, true, true]);
});

test("keeps a subagent's activity under its task, and out of the turn's text", async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(
    script(subagent({ say: 'Checking.', ...bash(blockUntil('go')) }, { say: 'Fine.' }), { say: 'started' }),
  );
  const [task] = await session.tasks();
  rig.touch('go');
  await session.idle();
  const { events } = await rig.api.getLog({ sessionId: session.id, taskId: task.id });
  expect(events.map(({ type }) => type)).toEqual(['subagent.text', 'tool.started', 'tool.ended', 'subagent.text']);
  expect(await session.taskOutput(task.id)).toMatch(/Checking\.[\s\S]*Bash[\s\S]*Fine\./);
  expect((await session.turns()).map(({ text }) => text)).toEqual(['started', 'WOKE completed']);
});

test('text arrives as typed, up to 10 MB', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const odd = 'one\r\ntwo\nthree\u2028four \0 "quoted" 😀';
  await session.ask(odd);
  expect(rig.modelHeard(JSON.stringify(odd).slice(1, -1))).toBe(true);
  const huge = `${'long '.repeat(2_000_000)}end`;
  await session.ask(huge);
  expect((await eventOf(session, 'message.taken', ({ text }) => text !== odd)).text === huge).toBe(true);
});

test('refuses an empty or oversized message and a full queue, and goes on working', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await expect(session.send(' \n')).rejects.toMatchObject({ code: 'invalid_request', delivery: 'not_sent' });
  await expect(session.send('x'.repeat(17 * 2 ** 20))).rejects.toMatchObject({
    code: 'too_large',
    delivery: 'not_sent',
  });
  const first = await session.send(script({ say: 'busy', gate: 'go' }));
  await eventOf(session, 'text.delta');
  for (let count = 0; count < 100; count++) await session.send(`queued ${count}`);
  await expect(session.send('one more')).rejects.toMatchObject({ code: 'queue_full', needsPerson: false });
  rig.model.open('go');
  expect((await first.turn()).status).toBe('completed');
});

test('a message id is sent once, however often it is given', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const id = randomUUID();
  await Promise.all([session.ask('once', { id }), session.ask('once', { id })]);
  await session.ask('once', { id });
  expect(rig.model.requests).toHaveLength(1);
});

test('queued messages can be edited, removed and sent now, and their settings wait for them', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open({ model: 'haiku' });
  const sessionId = session.id;
  const first = await session.send(script(bash(blockUntil('go'))));
  await eventOf(session, 'tool.started');
  const edited = await session.send('draft', { settings: { model: 'sonnet' } });
  const removed = await session.send('never mind that');
  const urgent = await session.send(script({ say: 'urgent' }));
  await rig.api.editMessage({ sessionId, messageId: edited.id, text: 'final' });
  await rig.api.removeMessage({ sessionId, messageId: removed.id });
  await rig.api.sendMessageNow({ sessionId, messageId: urgent.id });
  // The agent reads its input in order, so by this answer it has the steered message.
  await session.set({ thinking: false });
  expect((await session.state()).settings.model).toBe('haiku');
  rig.touch('go');
  expect((await edited.turn()).text).toBe('ECHO final');
  expect((await session.turns()).map(({ messageIds }) => messageIds)).toEqual([[first.id, urgent.id], [edited.id]]);
  expect([rig.lastRequest().model.includes('sonnet'), rig.modelHeard('never mind that')]).toEqual([true, false]);
});

test('a woken turn shows as working, names its task, and can be steered and queued behind', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script(shell(blockUntil('built'), script(bash(blockUntil('go')))), { say: 'started' }));
  const [task] = await session.tasks();
  rig.touch('built');
  const started = await eventOf(session, 'turn.started', ({ cause }) => cause === 'task');
  await eventually(() => rig.processes('-e go').length);
  expect([started.taskIds, (await session.state()).status]).toEqual([[task.id], 'working']);
  const queued = await session.send('later');
  const steered = await session.send(script({ say: 'steered' }), { delivery: 'steer' });
  await session.set({ thinking: false });
  rig.touch('go');
  expect(await steered.turn()).toMatchObject({ id: started.turnId, cause: 'task', text: 'steered' });
  expect(await queued.turn()).toMatchObject({ cause: 'user', text: 'ECHO later' });
});

test('is never idle until the last result has reached the agent', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(
    script(shell(blockUntil('a')), shell(blockUntil('b')), shell(`${blockUntil('b')}; exit 3`), { say: 'ok' }),
  );
  const tasks = await session.tasks();
  const idle = session.idle();
  rig.touch('a');
  await endedTurn(session, 'task');
  rig.touch('b');
  const { endedTasks } = await idle;
  for (const { id } of tasks) expect(rig.modelHeard(`<task-id>${id}</task-id>`)).toBe(true);
  expect(endedTasks.map(({ outcome }) => outcome).sort()).toEqual(['completed', 'completed', 'failed']);
});

test('an API error fails the turn with its message', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const turn = await session.ask(script({ status: 400, error: { message: 'too spicy' } }));
  expect(turn).toMatchObject({
    status: 'failed',
    text: '',
    error: { code: 'agent_failed', message: expect.stringContaining('too spicy') },
  });
  expect((await session.ask('again')).status).toBe('completed');
});

test("a slash command's output is its turn's text", async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  expect((await session.ask('/cost')).text).toMatch(/cost/i);
});

test('an image goes to the model, and the agent can read any other attachment', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const add = (name, mediaType, data) => rig.api.addAttachment({ sessionId: session.id, name, mediaType, data });
  const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
  const attachments = [
    await add('dot.png', 'image/png', pixel),
    await add('../my "notes".txt', 'text/plain', btoa('steep for 4 minutes')),
  ];
  await session.ask('look', { attachments });
  expect([rig.modelHeard('"type":"image"'), rig.modelHeard('steep for 4 minutes')]).toEqual([true, true]);
  await session.delete();
});

test.each([
  ['a second task', [shell(blockUntil('a')), shell(blockUntil('b'))]],
  [
    'the monitor',
    [
      {
        tool: 'Monitor',
        input: { description: 'm', command: `${blockUntil('a')}; echo seen; ${blockUntil('b')}`, timeout_ms: 600_000 },
      },
    ],
  ],
])('is not idle between two turns when %s ends while the first is being set up', async (_, tasks) => {
  const command = `if test -e a; then touch waking; ${blockUntil('go')}; fi`;
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command }] }] };
  const rig = await startRuntimeRig({ claudeSettings: { hooks } });
  const session = await rig.open();
  await session.ask(script(...tasks));
  const idle = session.idle();
  rig.touch('a');
  await eventually(() => rig.exists('waking'));
  rig.touch('b');
  await session.until((state) => state.tasks.length === 0);
  rig.touch('go');
  const { lastEventId } = await idle;
  const ends = (await logOf(session)).filter(({ type, id }) => type === 'turn.ended' && id <= lastEventId);
  expect(ends).toHaveLength(3);
});
