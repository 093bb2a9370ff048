import { mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { codex as adapter } from '../../src/agents/codex/index.ts';
import { findCodex } from '../../src/agents/codex/program.ts';
import { eventOf, eventually, logOf, script, startRuntimeRig } from '../rig.ts';
import { codexProfile as codex } from './profiles/codex.ts';
import { nextRequest, start, story } from './start.ts';

const { command, unasked } = codex;
const escalated = (text) => command(text, { sandbox_permissions: 'require_escalated', justification: 'It writes.' });

function configure(rig, change) {
  const path = join(rig.home, '.codex/config.toml');
  writeFileSync(path, change(readFileSync(path, 'utf8')));
}

async function startConfigured(change, settings = {}) {
  const rig = await startRuntimeRig();
  configure(rig, change);
  return { rig, session: await rig.open(settings, 'codex') };
}

/** Opens a session whose `codex` is this script. */
async function openWrapped(rig, wrapper, settings = {}) {
  writeFileSync(rig.path('wrapper'), wrapper, { mode: 0o700 });
  const agents = { codex: { command: rig.path('wrapper') } };
  writeFileSync(join(rig.dataDir, 'config.json'), JSON.stringify({ agents }));
  await rig.reopen();
  return rig.open(settings, 'codex');
}

test("the pid is Codex's own, not that of npm's launcher", async () => {
  const { session } = await start(codex);
  await session.ask('hello');
  expect(readlinkSync(`/proc/${(await session.state()).pid}/exe`)).toMatch(/vendor\/.*\/bin\/codex$/);
});

test('a missing program is reported with what was tried', async () => {
  const rig = await startRuntimeRig({ runtime: { adapters: [adapter({ path: '/no/such/codex' })] } });
  const session = await rig.open({}, 'codex');
  await expect(session.send('hello')).rejects.toMatchObject({
    code: 'agent_not_installed',
    message: expect.stringMatching(/npm install.*\/no\/such\/codex/),
  });
});

test('a Codex that is too old says so', async () => {
  const rig = await startRuntimeRig();
  // The real program, with one call renamed on its way in.
  const wrapper = `#!/bin/sh\nsed -u s,thread/settings/update,thread/unheard-of, | codex "$@"`;
  const session = await openWrapped(rig, wrapper);
  await expect(session.send('hello')).rejects.toThrow(/^Codex [\d.]+ is too old.*npm install/);
});

test('with no login, a message is refused with what to run', async () => {
  const { session } = await startConfigured((config) => config.replace(/env_key.*/, 'requires_openai_auth = true'));
  await expect(session.send('hello')).rejects.toMatchObject({
    code: 'not_logged_in',
    message: expect.stringContaining('codex login'),
    delivery: 'not_sent',
  });
});

/** Codex checks a ChatGPT login with its servers, for which the scripted model stands in. */
async function agentWithLogin(auth) {
  const rig = await startRuntimeRig();
  const needsLogin = (config) => config.replace(/env_key.*/, 'requires_openai_auth = true');
  configure(rig, (config) => `chatgpt_base_url = "${rig.model.url}"\n${needsLogin(config)}`);
  writeFileSync(join(rig.home, '.codex/auth.json'), JSON.stringify(auth));
  const session = await rig.open({ env: { HTTPS_PROXY: rig.model.url, NO_PROXY: '127.0.0.1' } }, 'codex');
  return rig.api.getOffer({ sessionId: session.id });
}

test('names an API key as the login', async () => {
  expect((await agentWithLogin({ OPENAI_API_KEY: 'scripted' })).login).toEqual({
    state: 'logged_in',
    detail: 'An API key',
  });
});

test('starts with a login that it cannot check, and says why', async () => {
  const claims = { exp: 4e9, 'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: 'a' } };
  const token = `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.x`;
  const tokens = { id_token: token, access_token: token, refresh_token: 'scripted', account_id: 'a' };
  const { login, models } = await agentWithLogin({ tokens, last_refresh: new Date().toISOString() });
  expect(login).toEqual({ state: 'unknown', detail: expect.stringMatching(/could not check its login: ./) });
  expect(models).not.toEqual([]);
});

test("a key in the user's configuration does not stay in the spool", async () => {
  const { rig, session } = await startConfigured(
    (config) => `${config}\n[shell_environment_policy]\nset = { KEY = "top-secret" }\n`,
  );
  await session.ask('hello');
  const files = readdirSync(rig.dataDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('');
  expect([stored.includes('turn/completed'), stored.includes('top-secret')]).toEqual([true, false]);
});

test('by default it writes nothing unasked, even in a folder that Codex trusts', async () => {
  const rig = await startRuntimeRig();
  configure(rig, (config) => `${config}\n[projects."${rig.cwd}"]\ntrust_level = "trusted"\n`);
  const session = await rig.open({}, 'codex');
  const message = await session.send(
    script(command('touch unasked'), escalated('touch asked'), escalated('touch asked')),
  );
  const request = await nextRequest(session);
  expect(request).toMatchObject({
    tool: { command: 'touch asked' },
    reason: 'It writes.',
    always: expect.stringContaining('touch asked'),
  });
  await session.answer(request.id, { decision: 'allow', always: true });
  await message.turn();
  expect([rig.exists('unasked'), rig.exists('asked')]).toEqual([false, true]);
  expect((await session.state()).inForce).toMatchObject({ model: 'gpt-5.5', permissionMode: 'on-request' });
});

test("the user's configuration is the default, and a sandbox changes in place", async () => {
  const { rig, session } = await startConfigured(
    (config) => `approval_policy = "never"\nsandbox_mode = "workspace-write"\n${config}`,
  );
  const writes = async (name, settings) => {
    await session.ask(script(command(`touch ${name}`)), { settings });
    return rig.exists(name);
  };
  expect(await writes('first', {})).toBe(true);
  const { pid } = await session.state();
  expect(await writes('second', { sandbox: 'read-only' })).toBe(false);
  expect(await writes('third', { sandbox: null })).toBe(true);
  expect(await session.state()).toMatchObject({ pid, inForce: { permissionMode: 'never' } });
});

test.each([{ permissionMode: 'yolo' }, { sandbox: 'none' }, { effort: 'bogus' }])('%j is refused', async (change) => {
  const { session } = await start(codex);
  await session.ask('hello');
  await expect(session.set(change)).rejects.toMatchObject({
    code: 'invalid_request',
    message: expect.stringContaining(Object.keys(change)[0]),
  });
});

test("an approval names a folder that is not the session's", async () => {
  const { rig, session } = await start(codex, {});
  const elsewhere = escalated('touch asked');
  elsewhere.input.workdir = rig.home;
  await session.send(script(escalated('touch asked'), elsewhere));
  const inputs = [];
  for await (const { id, tool } of session.requests()) {
    if (inputs.push(tool.input) === 2) break;
    await session.answer(id, { decision: 'deny' });
  }
  expect(inputs).toEqual([undefined, { folder: rig.home }]);
});

test('a managed network asks for each host', async () => {
  // Only /etc/codex turns this on, so Codex is given an /etc of its own.
  const rig = await startRuntimeRig();
  mkdirSync(rig.path('etc/codex'), { recursive: true });
  writeFileSync(
    rig.path('etc/codex/requirements.toml'),
    '[experimental_network]\nenabled = true\nallow_local_binding = true',
  );
  const program = findCodex('codex', rig.env);
  const bwrap = join(dirname(program), '../codex-resources/bwrap');
  const wrapper = `#!/bin/sh\nexec "${bwrap}" --dev-bind / / --ro-bind "${rig.path('etc')}" /etc "${program}" "$@"`;
  // A sandbox that is killed leaves its mount points in each folder that it can write.
  configure(rig, (config) => `${config}\n[sandbox_workspace_write]\nexclude_slash_tmp = true\n`);
  const session = await openWrapped(rig, wrapper, { sandbox: 'workspace-write' });
  const fetching = command(`curl --noproxy '' ${rig.model.url}`);
  const message = await session.send(script(fetching, fetching));
  const request = await nextRequest(session);
  expect(request).toMatchObject({
    tool: { kind: 'fetch', title: 'http://127.0.0.1' },
    always: '127.0.0.1, until this agent stops',
  });
  await session.answer(request.id, { decision: 'allow', always: true });
  await message.turn();
  expect(JSON.stringify(rig.lastRequest()).match(/scripted failure/g)).toHaveLength(2);
});

test('shows a web search', async () => {
  const { session } = await start(codex);
  await session.ask(script({ tool: 'web_search', input: { type: 'search', query: 'walrus' } }));
  const [call, end] = (await logOf(session)).filter(({ type }) => type.startsWith('tool.')).slice(-2);
  expect([call.tool, end.result]).toMatchObject([{ kind: 'search', title: 'walrus' }, { failed: false }]);
});

test('the reason for a denial reaches the model', async () => {
  const { rig, session } = await start(codex, {});
  const message = await session.send(script(escalated('touch asked')));
  await session.answer((await nextRequest(session)).id, { decision: 'deny', reason: 'Use the other folder.' });
  expect(await message.turn()).toMatchObject({ text: 'ECHO Use the other folder.' });
  expect(rig.exists('asked')).toBe(false);
});

test('a patch shows each kind of change', async () => {
  const { rig, session } = await start(codex);
  for (const name of ['old.txt', 'gone.txt']) writeFileSync(rig.path(name), 'one\n');
  const patch = [
    '*** Begin Patch',
    '*** Update File: old.txt',
    '*** Move to: new.txt',
    '@@',
    '-one',
    '+two',
    '*** Delete File: gone.txt',
    '*** End Patch',
  ];
  await session.ask(script({ tool: 'apply_patch', input: patch.join('\n') }));
  const { tool } = await eventOf(session, 'tool.started');
  expect(tool.title).toContain(`old.txt → ${rig.path('new.txt')}`);
  expect(tool.edits).toEqual([
    { path: rig.path('gone.txt'), oldText: 'one\n', newText: '' },
    { path: rig.path('old.txt'), patch: '@@ -1 +1 @@\n-one\n+two\n' },
  ]);
});

test('a plan is part of the reply', async () => {
  const { session } = await start(codex, { permissionMode: 'plan' });
  const turn = await session.ask(script({ say: 'Before.\n<proposed_plan>\nDo less.\n</proposed_plan>\nAfter.' }));
  expect(turn.text.match(/\w+\./g)).toEqual(['Before.', 'less.', 'After.']);
});

test('a usage limit says when it resets', async () => {
  const { session } = await start(codex);
  const headers = {
    'x-codex-primary-used-percent': '100',
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': '4000000000',
  };
  const turn = await session.ask(script({ status: 429, headers, error: { type: 'usage_limit_reached' } }));
  expect(turn.error).toMatchObject({ code: 'usage_limit', resetsAt: 4e12 });
  expect((await session.state()).limits).toEqual([{ name: '5-hour', status: 'reached', used: 1, resetsAt: 4e12 }]);
});

test('a refused key is a failed login', async () => {
  const { session } = await start(codex);
  expect((await session.ask(script({ status: 401 }))).error).toMatchObject({ code: 'not_logged_in' });
});

test('a system prompt reaches a new conversation and a resumed one', async () => {
  const { rig, session } = await start(codex, { systemPrompt: 'Speak as a walrus.' });
  await session.ask('one');
  expect(rig.modelHeard('as a walrus')).toBe(true);
  await session.ask('two', { settings: { systemPrompt: 'Speak as a narwhal.' } });
  expect(rig.modelHeard('as a narwhal')).toBe(true);
});

test('a conversation that Codex has lost starts afresh, with a warning', async () => {
  const { rig, session } = await start(codex, unasked, { runtime: { idleTimeoutMs: 50 } });
  await session.ask('one');
  const { conversation } = await session.until(({ pid }) => pid === null);
  rmSync(join(rig.home, '.codex/sessions'), { recursive: true });
  expect(await session.ask('two')).toMatchObject({ text: 'ECHO two' });
  expect((await session.state()).conversation).not.toBe(conversation);
  expect((await logOf(session)).filter(({ type }) => type === 'notice')).toMatchObject([
    { text: expect.stringContaining('afresh') },
  ]);
});

test("an MCP server's tool is approved, and its form is asked as questions", async () => {
  const booking = {
    command: process.execPath,
    args: [join(import.meta.dirname, 'codex-mcp-server.mjs')],
    required: true,
  };
  const { session } = await start(codex, { mcpServers: { booking } });
  await session.send(script({ namespace: 'mcp__booking', tool: 'book' }));
  await session.answer((await nextRequest(session)).id, { decision: 'allow' });
  const { request } = await eventOf(session, 'request.opened', ({ request }) => request.kind === 'question');
  const labels = request.questions.map(({ id, options }) => [id, options.map(({ label }) => label)]);
  expect(Object.fromEntries(labels)).toEqual({ seats: [], window: ['Yes', 'No'], room: ['bar'], extras: ['cake'] });
  const answers = { seats: ['4'], window: ['yes'], room: ['bar'], extras: ['cake'] };
  await session.answer(request.id, { decision: 'allow', answers });
  const { result } = await eventOf(session, 'tool.ended');
  expect(JSON.parse(result.output)).toEqual({ seats: 4, window: true, room: 'bar', extras: ['cake'] });
});

test('an MCP server that cannot start is reported', async () => {
  const { session } = await start(codex, { mcpServers: { broken: { command: '/no/such/server' } } });
  await session.ask('hello');
  expect(await eventOf(session, 'notice')).toMatchObject({ kind: 'warning', text: expect.stringContaining('broken') });
});

test("a message of 10 MB is held with Codex's reason", async () => {
  const { session } = await start(codex);
  await session.send('x'.repeat(10_000_000));
  expect((await session.idle()).messages).toMatchObject([
    { state: 'held', reason: expect.stringContaining('maximum length') },
  ]);
  expect(await session.ask('hello')).toMatchObject({ text: 'ECHO hello' });
});

test('a switch of model that makes Codex compact says so, and keeps the summary out of the reply', async () => {
  const { session } = await start(codex);
  await session.ask('one');
  expect(await session.ask('two', { settings: { model: 'gpt-6.2-sol' } })).toMatchObject({ text: 'ECHO two' });
  expect((await logOf(session)).filter(({ kind }) => kind === 'compaction')).toHaveLength(1);
});

test('a conversation goes to a terminal and comes back with what was said there', async () => {
  const { rig, session } = await start(codex);
  await session.ask('one');
  const { command } = await rig.api.getTerminalCommand({ sessionId: session.id });
  const { conversation } = await session.state();
  expect(command).toBe(`cd ${rig.cwd} && codex resume ${conversation}`);
  await codex.inTerminal(rig, 'resume', conversation, script({ say: 'Held\u2028here.' }));
  await session.ask('three');
  expect(await story(session)).toEqual(['user: ECHO one', 'user: Held\u2028here.', 'user: ECHO three']);
});

test('a conversation that is open elsewhere is refused until it is let go', async () => {
  const { rig, session } = await start(codex, unasked, { runtime: { idleTimeoutMs: 50 } });
  await session.ask('one');
  const { conversation } = await session.until(({ pid }) => pid === null);
  const terminal = codex.inTerminal(rig, 'resume', conversation, script({ say: 'Elsewhere.', gate: 'end' }));
  await eventually(() => rig.model.requests.length === 2);
  await expect(session.send('two')).rejects.toMatchObject({ code: 'conflict', delivery: 'not_sent' });
  rig.model.open('end');
  await terminal;
  expect(await session.ask('three')).toMatchObject({ text: 'ECHO three' });
});

test('shows its plan as a to-do list', async () => {
  const { session } = await start(codex, { extraArgs: ['-c', 'tools.update_plan.enabled=true'] });
  const plan = [{ step: 'Boil water', status: 'in_progress' }];
  await session.ask(script({ tool: 'update_plan', input: { plan } }));
  const { tool } = await eventOf(session, 'tool.started');
  expect(tool).toMatchObject({ kind: 'todo', todos: [{ text: 'Boil water', status: 'in_progress' }] });
});
