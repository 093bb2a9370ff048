import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { blockUntil, endedTurn, eventOf, logOf, startRuntimeRig } from '../rig.ts';

const PUPPET = fileURLToPath(new URL('./puppet-acp-agent.mjs', import.meta.url));

async function configure(rig, agents) {
  writeFileSync(join(rig.dataDir, 'config.json'), JSON.stringify({ agents }));
  await rig.reopen();
}

async function startPuppet(flags = [], settings = {}) {
  const rig = await startRuntimeRig();
  await configure(rig, { puppet: { name: 'Puppet', command: process.execPath, args: [PUPPET, ...flags] } });
  const { id } = await rig.open(settings, 'puppet');
  const session = () => rig.runtime.session(id);
  return { rig, session, play: (steps) => session().ask(JSON.stringify(steps)) };
}

const permission = (...kinds) => ({
  call: 'session/request_permission',
  params: {
    toolCall: { toolCallId: 'deploy', title: 'make deploy', kind: 'execute' },
    options: kinds.map((kind) => ({ kind, optionId: kind, name: kind })),
  },
});

const ofType = async (session, wanted) => (await logOf(session)).filter(({ type }) => type === wanted);

test('logs no history again after session/load, and sets the mode again', async () => {
  const { rig, session, play } = await startPuppet([], { permissionMode: 'yolo' });
  const first = JSON.parse((await play({ during: [{ report: true }] })).text);
  await rig.reopen();
  expect((await session().state()).pid).toBeNull();

  expect(JSON.parse((await play({ during: [{ report: true }] })).text)).toMatchObject({
    sessionId: first.sessionId,
    mode: 'yolo',
  });
  expect(await session().turns()).toHaveLength(2);
  expect(JSON.stringify(await logOf(session()))).not.toContain('replayed');
});

test('returns to the default mode, and takes an announcement of it for no reply', async () => {
  const { session, play } = await startPuppet([], { permissionMode: 'yolo' });
  await play({});
  expect((await session().set({ permissionMode: null })).inForce.permissionMode).toBe('default');
  await play({ during: [{ say: 'Hi' }] });
  expect((await session().turns()).map(({ text }) => text)).toEqual(['', 'Hi']);
});

test.each([
  ['--no-load', 'cannot resume'],
  ['--forgets', 'no longer has'],
])('says so when the conversation is gone: %s', async (flag, words) => {
  const { rig, session, play } = await startPuppet([flag]);
  await play({});
  await rig.reopen();
  expect((await play({ during: [{ say: 'Hi' }] })).text).toBe('Hi');
  expect(await ofType(session(), 'notice')).toMatchObject([{ kind: 'warning', text: expect.stringContaining(words) }]);
});

test('a request between turns outlives a restart, and what follows is a turn of its own', async () => {
  const { rig, session, play } = await startPuppet();
  await play({ after: [permission('allow_once', 'allow_always')] });
  process.kill((await session().state()).pid, 'SIGUSR2');
  const { request } = await eventOf(session(), 'request.opened');
  await rig.reopen();
  expect(await session().state()).toMatchObject({ status: 'needs_input', turn: null });
  expect(request).toMatchObject({ tool: { kind: 'command', command: 'make deploy' }, always: 'allow_always' });

  await session().answer(request.id, { decision: 'allow' });
  expect(JSON.parse((await endedTurn(session(), 'task')).text).outcome.optionId).toBe('allow_once');
});

test('a command that runs on under the agent is a task, and its helpers are not', async () => {
  const { rig, session, play } = await startPuppet();
  const commands = ['first', 'second'].map((flag) => ({ run: blockUntil(flag), detached: true }));
  await play({ during: [{ run: blockUntil('helper') }, ...commands] });
  const { pid, status, tasks } = await session().state();
  expect({ status, tasks }).toMatchObject({ status: 'background', tasks: [{ kind: 'shell' }, { kind: 'shell' }] });
  await expect(session().set({ env: { A: '1' } })).rejects.toMatchObject({
    code: 'restart_would_stop_background_work',
  });

  await rig.reopen();
  rig.touch('first');
  await eventOf(session(), 'task.ended');
  await session().stop();
  expect(await session().idle()).toMatchObject({ pid, endedTasks: [{ endedBy: 'itself' }, { endedBy: 'user' }] });
  expect([rig.processes('second').length, rig.processes('helper').length > 0]).toEqual([0, true]);
});

test('a denial never becomes a lasting one', async () => {
  const { session, play } = await startPuppet();
  const turn = play({ during: [permission('allow_once', 'reject_always')] });
  await session().answer((await eventOf(session(), 'request.opened')).request.id, { decision: 'deny' });
  expect(JSON.parse((await turn).text)).toEqual({ outcome: { outcome: 'cancelled' } });
});

test('reads plans, notices and running costs, and skips what it does not know', async () => {
  const { session, play } = await startPuppet();
  const cost = (amount) => ({ sessionUpdate: 'usage_update', used: 5, size: 9, cost: { amount, currency: 'USD' } });
  const updates = [
    { sessionUpdate: 'plan', entries: [{ content: 'Test it', status: 'in_progress', priority: 'high' }] },
    { sessionUpdate: 'from_the_future' },
    { sessionUpdate: 'notice', severity: 'warning', title: 'Low on credit' },
    cost(1),
    cost(1.5),
  ];
  const during = [...updates.map((update) => ({ update })), { call: 'terminal/create', params: { command: 'ls' } }];
  expect(await play({ during, stopReason: 'max_tokens' })).toMatchObject({ status: 'completed', text: '-32601' });

  expect(await ofType(session(), 'tool.started')).toMatchObject([{ tool: { todos: [{ text: 'Test it' }] } }]);
  expect(await ofType(session(), 'notice')).toMatchObject([
    { text: 'Low on credit' },
    { text: expect.stringMatching(/limit on tokens/) },
  ]);
  expect(await session().state()).toMatchObject({
    usage: { costUsd: 1.5 },
    context: { usedTokens: 5, windowTokens: 9 },
  });
});

test('gives MCP servers in the form of the protocol', async () => {
  const mcpServers = { a: { command: 'a', env: { KEY: '1' } }, b: { url: 'http://127.0.0.1/mcp' } };
  const { session, play } = await startPuppet([], { mcpServers });
  expect(JSON.parse((await play({ during: [{ report: true }] })).text).mcpServers).toEqual([
    { name: 'a', command: 'a', args: [], env: [{ name: 'KEY', value: '1' }] },
    { name: 'b', type: 'http', url: 'http://127.0.0.1/mcp', headers: [] },
  ]);
  await expect(session().set({ mcpServers: { c: {} } })).rejects.toThrow(/mcpServers\.c: needs a `command`/);
});

test('an agent that is taken out of config.json while it works keeps its work for when it is back', async () => {
  const { rig, session, play } = await startPuppet();
  await play({ during: [{ run: blockUntil('never'), detached: true }] });
  const { pid } = await session().state();
  await configure(rig, {});
  await expect(play({})).rejects.toThrow('puppet');

  await configure(rig, { puppet: { command: process.execPath, args: [PUPPET] } });
  expect((await play({ during: [{ say: 'Back' }] })).text).toBe('Back');
  expect(await session().state()).toMatchObject({ pid, tasks: [{ kind: 'shell' }] });
});

test('says how to log in', async () => {
  const { rig, play } = await startPuppet(['--logged-out']);
  await expect(play({})).rejects.toMatchObject({
    code: 'not_logged_in',
    message: expect.stringMatching(/Log in to Puppet/),
    delivery: 'not_sent',
  });
  const { agents } = await rig.api.listAgents({});
  expect(agents.find(({ id }) => id === 'puppet')).toMatchObject({ installed: true, login: { state: 'logged_out' } });
});

test.each(['claude', 'codex', 'opencode', 'gemini'])('config.json gives the path of %s', async (agent) => {
  const rig = await startRuntimeRig();
  await configure(rig, { [agent]: { command: '/nowhere/agent' } });
  await expect((await rig.open({}, agent)).send('Hi')).rejects.toMatchObject({
    code: 'agent_not_installed',
    message: expect.stringContaining('/nowhere/agent'),
  });
});

test.each([
  [{ mine: { args: [] } }, /config\.json: agents\.mine: .*`command`/],
  [{ claude: { args: [] } }, /config\.json: agents\.claude: .*only/],
])('config.json may not hold %j', async (agents, message) => {
  await expect(configure(await startRuntimeRig(), agents)).rejects.toThrow(message);
});
