import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { platform } from '../../src/process/platform.ts';
import { blockUntil, eventOf, eventually, logOf, PIXEL, script, startRuntimeRig, startServerRig } from '../rig.ts';

const bash = (command) => ({ tool: 'bash', input: { command, description: 'a command' } });
const read = (filePath) => ({ tool: 'read', input: { filePath } });
const write = (filePath) => ({ tool: 'write', input: { filePath, content: 'written' } });

/** Opens a session under these rules in the user's own configuration file. */
function open(rig, permission, settings = {}) {
  const path = join(rig.home, '.config/opencode/opencode.json');
  const config = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ ...config, permission }));
  return rig.open(settings, 'opencode');
}

/** Allows whatever is asked, and gives the calls that asked and the results of all. */
async function allowAll(session, ...replies) {
  const asked = [];
  await session.send(script(...replies));
  for await (const event of session.events()) {
    if (event.type === 'turn.ended') break;
    if (event.type !== 'request.opened') continue;
    asked.push(event.request.tool);
    await session.answer(event.request.id, { decision: 'allow' });
  }
  return { asked, results: (await logOf(session)).flatMap(({ result }) => result ?? []) };
}

test('asks before it acts, when the user has set no rule', async () => {
  const rig = await startRuntimeRig();
  const session = await open(rig, undefined);
  const { asked, results } = await allowAll(session, bash('echo hi'), write(rig.path('new')), read(rig.path('new')));
  expect(asked).toMatchObject([{ command: 'echo hi' }, { edits: [{ path: rig.path('new'), newText: 'written' }] }]);
  expect(results).toMatchObject([
    { output: 'hi\n' },
    { failed: false },
    { output: expect.stringContaining('written') },
  ]);
  // A subagent's request would never arrive.
  expect(rig.lastRequest().tools.map((tool) => tool.function.name)).not.toContain('task');
});

test("the user's own rules win", async () => {
  const rig = await startRuntimeRig();
  const env = { OPENCODE_CONFIG_CONTENT: '{ "permission": { "edit": "allow", }, } // inline' };
  const session = await open(rig, { bash: { 'echo *': 'allow', 'rm *': 'deny' } }, { env });
  const { asked, results } = await allowAll(session, bash('echo hi'), bash('rm x'), bash('ls'), write(rig.path('new')));
  expect(asked).toMatchObject([{ command: 'ls' }]);
  expect(results.map(({ failed }) => failed)).toEqual([false, true, false, false]);
});

test.each([
  { place: 'beside it', folder: 'cwd' },
  { place: 'above it', folder: 'root' },
  { place: 'in a repository that holds it', folder: 'cwd', inRepository: true },
])('its file tools are denied the data folder, working $place', async ({ folder, inRepository }) => {
  const rig = await startRuntimeRig();
  if (inRepository) execFileSync('git', ['init', '--quiet', rig.root]);
  writeFileSync(join(rig.dataDir, 'token'), 'top-secret');
  mkdirSync(rig.path('data'));
  rig.touch('data/own');
  const session = await open(rig, 'allow', { cwd: rig[folder] });
  const replies = [
    read(join(rig.dataDir, 'token')),
    write(join(rig.dataDir, 'config.json')),
    read(rig.path('data/own')),
  ];
  const { asked, results } = await allowAll(session, ...replies);
  expect([asked, results.map(({ failed }) => failed)]).toEqual([[], [true, true, false]]);
  expect(rig.modelHeard('top-secret')).toBe(false);
});

test('a search asks first where it could reach the data folder', async () => {
  const rig = await startRuntimeRig();
  const search = { tool: 'grep', input: { pattern: 'secret' } };
  const asksIn = async (cwd) => (await allowAll(await open(rig, undefined, { cwd }), search)).asked.length;
  expect([await asksIn(rig.cwd), await asksIn(rig.root)]).toEqual([0, 1]);
});

test("the model's words cannot change its mode", async () => {
  const rig = await startRuntimeRig();
  const session = await open(rig, undefined, { permissionMode: 'plan' });
  expect((await session.ask(script({ say: '[MODE_UPDATE] build' }))).text).toBe('[MODE_UPDATE] build');
  const mode = { permissionMode: 'plan' };
  expect(await session.state()).toMatchObject({ settings: mode, inForce: mode });
});

test('a conversation that it has lost starts afresh, with a warning', async () => {
  const rig = await startRuntimeRig({ runtime: { idleTimeoutMs: 50 } });
  const session = await open(rig, undefined);
  await session.ask('one');
  await session.until(({ pid }) => pid === null);
  rmSync(join(rig.home, '.local/share/opencode'), { recursive: true });
  expect(await session.ask('two')).toMatchObject({ text: 'ECHO two' });
  expect((await eventOf(session, 'notice')).text).toContain('no longer has');
});

test('its own port is closed to other programs', async () => {
  const rig = await startRuntimeRig();
  const session = await open(rig, undefined);
  const { pid } = await session.until((state) => state.inForce.model);
  const [port] = platform.listeningPorts([pid]).get(pid);
  expect((await fetch(`http://127.0.0.1:${port}/session`)).status).toBe(401);
});

test('the reason for a denial reaches the model within the turn', async () => {
  const rig = await startRuntimeRig();
  const session = await open(rig, undefined);
  const turn = session.ask(script(bash('touch made')));
  const { request } = await eventOf(session, 'request.opened');
  await session.answer(request.id, { decision: 'deny', reason: 'use make' });
  expect(await turn).toMatchObject({ status: 'completed', text: expect.stringContaining('use make') });
  expect(rig.exists('made')).toBe(false);
});

test('a file and an image beside it reach the model', async () => {
  const rig = await startRuntimeRig();
  const session = await open(rig, undefined);
  const attach = (name, mediaType, data) => rig.api.addAttachment({ sessionId: session.id, name, mediaType, data });
  const attachments = [
    await attach('a.png', 'image/png', PIXEL),
    await attach('b.log', 'text/x-log', btoa('in the log')),
  ];
  await session.ask('Look', { attachments });
  expect([rig.modelHeard('data:image/png;base64'), rig.modelHeard('in the log')]).toEqual([true, true]);
});

test('an effort gives way to a model that has none, and comes back with one that has', async () => {
  const rig = await startRuntimeRig();
  const session = await open(rig, undefined, { model: 'scripted/thinker', effort: 'high' });
  const askWith = async (model) => {
    await session.ask('Hi', { settings: { model } });
    return [rig.lastRequest().model, rig.lastRequest().reasoning_effort];
  };
  expect(await askWith(undefined)).toEqual(['thinker', 'high']);
  expect(await askWith(null)).toEqual(['plain', undefined]);
  expect(await askWith('scripted/thinker')).toEqual(['thinker', 'high']);
});

test('an interrupt that comes with the prompt still ends the reply, before the model has said a word', async () => {
  const rig = await startRuntimeRig();
  const session = await open(rig, undefined);
  const message = await session.send(script({ gate: 'never' }));
  await session.interrupt();
  expect((await message.turn()).status).toBe('interrupted');
});

test('a move is refused, since its commands would still run in the old folder', async () => {
  const rig = await startRuntimeRig();
  const session = await open(rig, 'allow');
  mkdirSync(rig.path('inner'));
  await expect(session.set({ cwd: rig.path('inner') })).rejects.toMatchObject({ code: 'unsupported' });
});

test('a turn survives a killed server at each of its stages', async () => {
  const rig = await startServerRig();
  const session = await open(rig, undefined);
  const crash = async (meanwhile = () => {}) => {
    await rig.kill();
    await meanwhile();
    await rig.start();
  };
  await session.send(
    script({ say: 'One', gate: 'go', ...bash(`echo ran >> count; ${blockUntil('done')}`) }, { say: 'Two' }),
  );
  await crash(() => rig.model.open('go'));
  const { request } = await eventOf(session, 'request.opened');
  await crash();
  await session.answer(request.id, { decision: 'allow' });
  await crash(async () => {
    rig.touch('done');
    await eventually(() => rig.model.requests.length === 2);
  });
  await session.idle();
  expect(await session.turns()).toMatchObject([{ status: 'completed', text: 'One\n\nTwo' }]);
  expect(rig.read('count')).toBe('ran\n');
});
