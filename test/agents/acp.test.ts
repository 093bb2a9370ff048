import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test, vi } from 'vitest';
import { acp } from '../../src/agents/acp/index.ts';
import { blockUntil, endedTurn, eventOf, logOf, startRuntimeRig } from '../rig.ts';

const PUPPET = fileURLToPath(new URL('./puppet-acp-agent.mjs', import.meta.url));

async function configure(rig, agents) {
  writeFileSync(join(rig.dataDir, 'config.json'), JSON.stringify({ agents }));
  await rig.reopen();
}

/** With `--gemini`, it stands in for that preset's program. */
async function startPuppet(flags = [], settings = {}, runtime = {}) {
  const rig = await startRuntimeRig({ runtime });
  const agent = flags.includes('--gemini') ? 'gemini' : 'puppet';
  await configure(rig, { [agent]: { name: 'Puppet', command: process.execPath, args: [PUPPET, ...flags] } });
  const { id } = await rig.open(settings, agent);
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
  const { session, play } = await startPuppet(['--gemini'], { permissionMode: 'yolo' });
  await play({});
  expect((await session().set({ permissionMode: null })).inForce.permissionMode).toBe('default');
  await play({ during: [{ say: 'Hi' }] });
  expect((await session().turns()).map(({ text }) => text)).toEqual(['', 'Hi']);
});

test('a mode that is announced in words is never stored, and can be chosen for real', async () => {
  const { session, play } = await startPuppet(['--gemini'], { permissionMode: 'default' });
  await play({ during: [{ say: '[MODE_UPDATE] yolo' }] });
  expect((await session().state()).settings.permissionMode).toBeUndefined();
  await session().set({ permissionMode: 'yolo' });
  expect(JSON.parse((await play({ during: [{ report: true }] })).text).mode).toBe('yolo');
});

test.each([
  { sessionUpdate: 'current_mode_update', currentModeId: 'yolo' },
  {
    sessionUpdate: 'config_option_update',
    configOptions: [{ type: 'select', id: 'm', name: 'Mode', category: 'mode', currentValue: 'yolo', options: [] }],
  },
])('a mode that the agent takes up by $sessionUpdate is stored', async (update) => {
  const { session, play } = await startPuppet([], { permissionMode: 'default' });
  await play({ during: [{ update }] });
  expect((await session().state()).settings.permissionMode).toBe('yolo');
});

test('a resume that fails for another reason keeps the conversation', async () => {
  const { rig, session, play } = await startPuppet(['--busy']);
  await play({});
  const { conversation } = await session().state();
  await rig.reopen();
  await expect(play({})).rejects.toThrow('The database is locked.');
  expect(await session().state()).toMatchObject({ conversation });
});

test('a Stop that the agent ignores fails, and says so', async () => {
  const { session } = await startPuppet([], {}, { answerTimeoutMs: 1000 });
  await session().send(JSON.stringify({ during: [{ hang: true }] }));
  await expect(session().stop()).rejects.toMatchObject({ code: 'agent_timeout' });
});

test('news of a call that has ended shows no second call', async () => {
  const { session, play } = await startPuppet();
  const call = { update: { sessionUpdate: 'tool_call', toolCallId: 'a', title: 'Look' } };
  const end = { update: { sessionUpdate: 'tool_call_update', toolCallId: 'a', status: 'completed' } };
  await play({ during: [call, end, end] });
  await play({ during: [end] });
  expect((await logOf(session())).filter(({ type }) => type.startsWith('tool.'))).toHaveLength(2);
});

test('an unprompted turn still ends when its end cannot be stored at first', async () => {
  const puppet = acp({ id: 'puppet', name: 'Puppet', command: process.execPath, args: [PUPPET] });
  const connect = vi.fn(puppet.connect);
  const rig = await startRuntimeRig({ runtime: { adapters: [{ ...puppet, connect }] } });
  const session = await rig.open({}, 'puppet');
  await session.ask(JSON.stringify({ after: [{ say: 'News' }] }));
  process.kill((await session.state()).pid, 'SIGUSR2');
  await eventOf(session, 'text.delta');
  const step = vi.spyOn(connect.mock.lastCall[0], 'step').mockThrowOnce(new Error('The disk is full.'));
  expect(await endedTurn(session, 'task')).toMatchObject({ status: 'completed', text: 'News' });
  expect(step).toHaveBeenCalledTimes(2);
});

test.each([
  ['--expired --gemini', 'no longer has'],
  ['--no-load', 'cannot resume'],
  ['--forgets', 'no longer has'],
])('says so when the conversation is gone: %s', async (flags, words) => {
  const { rig, session, play } = await startPuppet(flags.split(' '));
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
