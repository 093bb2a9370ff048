import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claude } from '../../src/runtime/index.ts';
import { bash, blockUntil, endedTurn, eventOf, logOf, script, shell, startRuntimeRig, write } from '../rig.ts';

const MCP_SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = method === 'initialize'
    ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'kettle', version: '1' } }
    : { tools: [{ name: 'boil', description: 'Boils water', inputSchema: { type: 'object' } }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
})`;
const kettle = { command: process.execPath, args: ['-e', MCP_SERVER], env: { KETTLE_KEY: 'hunter2' } };

async function withWork(options, settings) {
  const rig = await startRuntimeRig(options);
  const session = await rig.open(settings);
  await session.ask(script(shell(blockUntil(rig.path('built')), 'nightly build'), { say: 'started' }));
  return { rig, session, pid: (await session.state()).pid };
}

test('switches ultracode, effort, MCP servers and the folder in place, beside a task', async () => {
  const { rig, session, pid } = await withWork();
  mkdirSync(rig.path('inner'));
  await session.set({ ultracode: true, mcpServers: { kettle }, cwd: rig.path('inner') });
  await session.ask('hello', { settings: { effort: 'high' } });
  await session.ask(script(bash('pwd > here')));
  expect(rig.read('inner/here').trim()).toBe(rig.path('inner'));
  expect([rig.modelHeard('mcp__kettle__boil'), rig.modelHeard('Ultracode is on')]).toEqual([true, true]);
  await session.set({ mcpServers: null });
  await expect.poll(() => rig.processes('kettle')).toEqual([]);
  expect(await session.state()).toMatchObject({ pid, tasks: [{ title: 'nightly build' }] });
});

test("a return to the default is a return to the user's own settings, and survives parking", async () => {
  const claudeSettings = {
    model: 'sonnet',
    modelSettings: { 'claude-sonnet-5-6': { effortLevel: 'low' } },
    permissions: { defaultMode: 'acceptEdits' },
  };
  const rig = await startRuntimeRig({ claudeSettings });
  const session = await rig.open({ model: 'haiku', effort: 'max', permissionMode: 'plan' });
  await session.ask('one');
  expect((await session.state()).inForce).toEqual({
    model: expect.stringContaining('haiku'),
    effort: 'max',
    permissionMode: 'plan',
  });
  const defaults = { model: expect.stringContaining('sonnet'), effort: 'low', permissionMode: 'acceptEdits' };
  const { inForce, settings } = await session.set({ model: null, effort: null, permissionMode: null });
  expect([inForce, settings]).toEqual([defaults, { cwd: rig.cwd }]);
  await rig.reopen();
  await rig.runtime.session(session.id).ask('two');
  expect([rig.lastRequest().model, rig.lastRequest().output_config.effort]).toEqual([defaults.model, 'low']);
  expect((await rig.runtime.session(session.id).state()).inForce).toEqual(defaults);
});

test("a repository's own settings cannot make the agent stop asking", async () => {
  const rig = await startRuntimeRig();
  mkdirSync(rig.path('.claude'));
  writeFileSync(rig.path('.claude/settings.json'), JSON.stringify({ permissions: { defaultMode: 'acceptEdits' } }));
  const session = await rig.open();
  await session.ask('hello');
  expect((await session.state()).inForce.permissionMode).toBe('default');
});

test.each([
  [{ env: { A: '1' } }],
  [{ systemPrompt: 'Be brief.' }],
  [{ sandbox: true }],
  [{ extraArgs: ['--max-turns=9'] }],
  [{ permissionMode: 'bypassPermissions' }],
])('refuses %j beside work, naming the setting and the task', async (settings) => {
  const { rig, session, pid } = await withWork();
  await expect(session.send('unsent', { settings: { model: 'haiku', ...settings } })).rejects.toMatchObject({
    code: 'restart_would_stop_background_work',
    message: expect.stringMatching(new RegExp(`${Object.keys(settings)[0]}.*nightly build`)),
    delivery: 'not_sent',
    tasks: [{ title: 'nightly build' }],
  });
  const state = await session.state();
  expect([state.pid, state.settings, state.messages]).toEqual([pid, { cwd: rig.cwd }, []]);
});

test('with no work, a new process takes the change and the conversation', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open({ systemPrompt: 'Speak of oolong.' });
  await session.ask('remember me');
  const { pid } = await session.state();
  await session.ask('now', { settings: { systemPrompt: 'Speak of sencha.' } });
  const request = JSON.stringify(rig.lastRequest());
  expect(['sencha', 'oolong', 'remember me'].map((text) => request.includes(text))).toEqual([true, false, true]);
  expect(rig.processes()).not.toContain(pid);
});

test('a launch option that the agent rejects changes nothing, and the conversation goes on', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask('remember me');
  await expect(session.set({ extraArgs: ['--no-such-option'] })).rejects.toMatchObject({
    code: 'settings_refused',
    message: expect.stringContaining('no-such-option'),
  });
  await expect(session.set({ env: { CLAUDE_CONFIG_DIR: rig.path('elsewhere') } })).rejects.toMatchObject({
    code: 'settings_refused',
  });
  await session.ask('again');
  expect([(await session.state()).settings, JSON.stringify(rig.lastRequest()).includes('remember me')]).toEqual([
    { cwd: rig.cwd },
    true,
  ]);
});

test('a parked session changes its folder and keeps its conversation', async () => {
  const rig = await startRuntimeRig();
  const { id } = await rig.open();
  await rig.runtime.session(id).ask('remember me');
  await rig.reopen();
  mkdirSync(rig.path('inner'));
  await rig.runtime.session(id).ask(script(bash('touch here')), { settings: { cwd: rig.path('inner') } });
  expect([rig.exists('inner/here'), JSON.stringify(rig.lastRequest()).includes('remember me')]).toEqual([true, true]);
});

test('a change can wait for the work to end, and be cancelled', async () => {
  const { rig, session } = await withWork();
  const defer = (settings) => session.set(settings, { ifWorkRuns: 'defer' });
  await defer({ systemPrompt: 'Dropped.' });
  expect((await rig.api.cancelPendingSettings({ sessionId: session.id })).pendingSettings).toBeNull();
  expect((await defer({ env: { TEA: 'mint' } })).pendingSettings).toEqual({ env: { TEA: '[hidden]' } });
  await rig.reopen();
  const again = rig.runtime.session(session.id);
  rig.touch('built');
  await again.until(({ pendingSettings }) => !pendingSettings);
  await again.ask(script(bash('touch $TEA')));
  expect([rig.exists('mint'), rig.modelHeard('WOKE completed'), rig.modelHeard('Dropped.')]).toEqual([
    true,
    true,
    false,
  ]);
});

test('a change can stop the work, and leaves no shell behind even if it ignores SIGTERM', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script(shell('trap "" TERM HUP; touch armed; while :; do sleep 611; done'), { say: 'started' }));
  await expect.poll(() => rig.exists('armed')).toBe(true);
  const state = await session.set({ env: { TEA: 'lime' } }, { ifWorkRuns: 'stop' });
  expect([state.tasks, state.endedTasks[0].endedBy, rig.processes('sleep 611')]).toEqual([[], 'user', []]);
});

test('undoes the part of a switch that applied before the agent refused the rest', async () => {
  const real = claude();
  const connect = (link) => {
    const driver = real.connect(link);
    const apply = (settings, names) =>
      settings.thinking === false && names.includes('thinking')
        ? Promise.reject(new Error('no'))
        : driver.apply(settings, names);
    return { ...driver, apply };
  };
  const { rig, session, pid } = await withWork({ runtime: { adapters: [{ ...real, connect }] } }, { model: 'haiku' });
  await expect(session.set({ model: 'sonnet', thinking: false })).rejects.toMatchObject({ code: 'settings_refused' });
  rig.touch('built');
  await endedTurn(session, 'task');
  expect([rig.lastRequest().model.includes('haiku'), (await session.state()).pid]).toEqual([true, pid]);
});

test('a silent agent with work is left alone, and gets all its settings again before the next prompt', async () => {
  const { rig, session, pid } = await withWork({ runtime: { answerTimeoutMs: 2500 } }, { model: 'haiku' });
  process.kill(pid, 'SIGSTOP');
  await expect(session.send('unsent', { settings: { model: 'sonnet' } })).rejects.toMatchObject({
    code: 'agent_timeout',
    delivery: 'not_sent',
  });
  process.kill(pid, 'SIGCONT');
  await session.ask('next');
  expect([rig.lastRequest().model.includes('haiku'), rig.modelHeard('unsent')]).toEqual([true, false]);
  expect(await session.state()).toMatchObject({ pid, tasks: [{ title: 'nightly build' }] });
});

test('a silent agent with no work is replaced', async () => {
  const rig = await startRuntimeRig({ runtime: { answerTimeoutMs: 2500 } });
  const session = await rig.open();
  await session.ask('hello');
  const { pid } = await session.state();
  process.kill(pid, 'SIGSTOP');
  expect((await session.ask('next', { settings: { model: 'sonnet' } })).text).toBe('ECHO next');
  expect([rig.lastRequest().model.includes('sonnet'), rig.processes().includes(pid)]).toEqual([true, false]);
});

test('shows secrets by name only, and keeps one that is sent back hidden', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open({ env: { FIRST: 'hunter2' }, mcpServers: { kettle } });
  const { settings } = await session.state();
  await session.ask(script(bash('echo $FIRST $SECOND > both')), {
    settings: { env: { ...settings.env, SECOND: 'hunter3' } },
  });
  expect(rig.read('both')).toBe('hunter2 hunter3\n');
  expect(JSON.stringify([await logOf(session), await rig.runtime.sessions()])).not.toContain('hunter');
});

test('no agent starts in, or moves to, a folder that is not trusted, even through a link', async () => {
  const rig = await startRuntimeRig();
  const refusal = { code: 'folder_not_trusted' };
  await expect(rig.runtime.open({ agent: 'claude', settings: { cwd: rig.cwd } })).rejects.toMatchObject(refusal);
  expect(rig.processes()).toEqual([]);
  const session = await rig.open();
  mkdirSync(`${rig.cwd}-other`);
  symlinkSync(`${rig.cwd}-other`, rig.path('link'));
  await expect(session.set({ cwd: rig.path('link') })).rejects.toMatchObject(refusal);
  await rig.api.trustFolder({ path: '~/..' });
  expect((await session.set({ cwd: `${rig.path('link')}/` })).settings.cwd).toBe(realpathSync(`${rig.cwd}-other`));
});

test('a spending limit holds with nobody watching, and can be raised', async () => {
  const rig = await startRuntimeRig({
    respond: ({ prompt }) => (prompt.includes('spendthrift') ? bash('true') : undefined),
  });
  const { id } = await rig.open({ spendingLimit: 0.01 });
  await rig.runtime.session(id).ask(script(shell(blockUntil('built'), 'spendthrift'), { say: 'started' }));
  await rig.runtime.close();
  rig.touch('built');
  await expect.poll(() => rig.model.requests.length).toBeGreaterThan(4);
  await rig.reopen();
  const session = rig.runtime.session(id);
  expect((await endedTurn(session, 'task')).error.code).toBe('spending_limit');
  expect((await session.idle()).usage.costUsd).toBeLessThan(0.012);
  await expect(session.send('more')).rejects.toMatchObject({ code: 'spending_limit', delivery: 'not_sent' });
  expect((await session.ask('more', { settings: { spendingLimit: 1 } })).status).toBe('completed');
});

test("the agent's file tools cannot reach the data folder, whatever the mode", async () => {
  const rig = await startRuntimeRig();
  writeFileSync(join(rig.dataDir, 'token'), 'open-sesame');
  const session = await rig.open({ permissionMode: 'acceptEdits' });
  await session.ask(script({ tool: 'Read', input: { file_path: join(rig.dataDir, 'token') } }));
  expect([(await eventOf(session, 'tool.ended')).result.failed, rig.modelHeard('open-sesame')]).toEqual([true, false]);
});

test('bypass mode takes a new process once, and from then on switches in place', async () => {
  // As root, Claude Code allows the mode only with this variable.
  const rig = await startRuntimeRig({ env: { IS_SANDBOX: '1' } });
  const session = await rig.open();
  const settings = { permissionMode: 'bypassPermissions' };
  await session.ask(script(write(rig.path('unasked')), shell('sleep 612')), { settings });
  const { pid } = await session.state();
  expect((await session.set({ permissionMode: null })).inForce.permissionMode).toBe('default');
  expect(await session.set(settings)).toMatchObject({ pid, inForce: settings, tasks: [{ kind: 'shell' }] });
  expect(rig.exists('unasked')).toBe(true);
});

test('the folder changes only between turns, and that does not block sending all settings again', async () => {
  const { rig, session, pid } = await withWork({ runtime: { answerTimeoutMs: 2500 } });
  await session.send(script({ say: 'busy', gate: 'never' }));
  await eventOf(session, 'text.delta', ({ text }) => text === 'busy');
  mkdirSync(rig.path('inner'));
  await expect(session.set({ cwd: rig.path('inner') })).rejects.toThrow(
    /refused the change of cwd.*turn is in progress/,
  );
  process.kill(pid, 'SIGSTOP');
  await expect(session.set({ model: 'haiku' })).rejects.toMatchObject({ code: 'agent_timeout' });
  process.kill(pid, 'SIGCONT');
  expect((await session.set({ model: 'sonnet' })).settings).toEqual({ cwd: rig.cwd, model: 'sonnet' });
});

test('a default mode that the model cannot have does not keep the agent from starting, and it asks', async () => {
  const rig = await startRuntimeRig({
    claudeSettings: { model: 'claude-haiku-4-5', permissions: { defaultMode: 'auto' } },
  });
  const session = await rig.open();
  await session.send(script(write(rig.path('notes'))));
  expect((await session.until(({ requests }) => requests.length > 0)).inForce.permissionMode).toBe('default');
  await expect(session.set({ permissionMode: 'auto' })).rejects.toMatchObject({ code: 'settings_refused' });
});

test("the project's own MCP servers outlast a change of the session's", async () => {
  const rig = await startRuntimeRig();
  writeFileSync(rig.path('.mcp.json'), JSON.stringify({ mcpServers: { own: kettle } }));
  const session = await rig.open({ mcpServers: { kettle } });
  await session.ask('hello');
  expect([rig.modelHeard('mcp__own__boil'), rig.modelHeard('mcp__kettle__boil')]).toEqual([true, true]);
  await session.set({ mcpServers: null });
  await expect.poll(() => rig.processes('kettle')).toHaveLength(1);
});
