import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { openPage } from '../page/browser.ts';
import { BIN, bash, blockUntil, eventOf, eventually, logOf, script, shell, startServerRig } from '../rig.ts';
import { startSshd } from './sshd.ts';

/** A local server whose `ssh` leads to these machines. */
async function start(...names) {
  const machines = await startSshd(...names);
  const rig = await startServerRig({ env: { PATH: `${machines.bin}:${process.env.PATH}` } });
  const holdfast = (...args) =>
    promisify(execFile)(process.execPath, [BIN, ...args, '--data-dir', rig.dataDir], { env: rig.env });
  const stateOf = async (name) => (await rig.api.listHosts({})).hosts.find((host) => host.name === name).state;

  async function openOn(host) {
    expect(await rig.api.addHost({ name: host, destination: host })).toEqual({
      name: host,
      destination: host,
      state: 'online',
    });
    return rig.client.open({ host, agent: 'claude', trust: true, settings: { cwd: machines[host].cwd } });
  }
  const ssh = (...args) => promisify(execFile)(join(machines.bin, 'ssh'), args, { env: rig.env });
  return { ...machines, rig, ssh, holdfast, stateOf, openOn };
}

test("the page stops one task on one machine, and the other machine's goes on", async () => {
  const { rig, dev, gpu, openOn } = await start('dev', 'gpu');
  const [onDev, onGpu] = await Promise.all([openOn('dev'), openOn('gpu')]);
  await Promise.all([
    onDev.ask(script(shell(blockUntil('watching'), 'watcher'), shell(blockUntil('serving'), 'server'))),
    onGpu.ask(script(shell(blockUntil('training'), 'training'))),
  ]);

  const page = await openPage(rig, `/sessions/${onDev.id}`);
  const card = page.getByRole('region', { name: 'Background tasks' });
  await card.getByRole('button', { name: 'Stop watcher' }).click();

  expect(await eventOf(onDev, 'task.ended')).toMatchObject({ outcome: 'stopped', endedBy: 'user' });
  await card.getByRole('button', { name: 'Stop watcher' }).waitFor({ state: 'detached' });
  await expect.poll(() => dev.processes('watching')).toEqual([]);
  expect([dev.processes('serving').length > 0, gpu.processes('training').length > 0]).toEqual([true, true]);
  const listed = (await rig.client.sessions()).map(({ host, tasks }) => `${host}: ${tasks.map(({ title }) => title)}`);
  expect(listed.toSorted()).toEqual(['dev: server', 'gpu: training']);
});

test('a remote model switches in place, beside a running task', async () => {
  const { dev, openOn } = await start('dev');
  const session = await openOn('dev');
  await session.ask(script(shell(blockUntil('never'))));
  const { pid, tasks } = await session.state();

  expect(await session.set({ model: 'claude-sonnet-4-6' })).toMatchObject({
    host: 'dev',
    pid,
    tasks: [{ id: tasks[0].id }],
  });
  await session.ask('Hi');
  expect(dev.lastRequest().model).toBe('claude-sonnet-4-6');
});

test('a 20 MB attachment goes there and back, beside other calls', async () => {
  const { rig, openOn } = await start('dev');
  const { id: sessionId } = await openOn('dev');
  const data = randomBytes(20_000_000).toString('base64');
  const [{ id: attachmentId }, { path }] = await Promise.all([
    rig.api.addAttachment({ sessionId, name: 'big', mediaType: 'application/zip', data }),
    rig.api.getFolder({ host: 'dev', path: '/' }),
  ]);
  expect([path, (await rig.api.getAttachment({ sessionId, attachmentId })).data === data]).toEqual(['/', true]);
});

test('a cut in the middle of a reply loses and repeats nothing, and slows no other machine', async () => {
  const { rig, dev, openOn, stateOf } = await start('dev', 'gpu');
  const [session, other] = await Promise.all([openOn('dev'), openOn('gpu')]);
  const page = await openPage(rig, `/sessions/${session.id}`);
  await session.send(
    script({ say: 'Before the cut.', gate: 'cut', ...bash('touch went-on') }, { say: 'During the cut.' }),
  );
  const heard = [];
  const hearing = (async () => {
    for await (const event of session.events()) if (heard.push(event) && event.type === 'turn.ended') return;
  })();
  await page.getByText('Before the cut.').waitFor();

  dev.cable.cut();
  await expect.poll(() => stateOf('dev')).toBe('offline');
  dev.model.open('cut');
  await eventually(() => dev.exists('went-on'));
  expect((await rig.client.sessions()).find(({ id }) => id === session.id).status).toBe('working');
  await expect(session.send('Hi')).rejects.toMatchObject({ code: 'unreachable', delivery: 'not_sent' });
  expect((await other.ask('Hi')).text).toBe('ECHO Hi');

  dev.cable.restore();
  await hearing;
  expect(heard).toEqual((await logOf(session)).slice(0, heard.length));
  expect(await session.turns()).toMatchObject([{ status: 'completed', text: 'Before the cut.\n\nDuring the cut.' }]);
  await page.getByText('During the cut.').waitFor();
  expect(await page.getByText('Before the cut.').count()).toBe(1);
});

test('a message sent as the link dies runs once', async () => {
  const { rig, dev, openOn } = await start('dev');
  const session = await openOn('dev');
  dev.cable.loseAnswers();
  const sending = rig.api.sendMessage({ sessionId: session.id, text: 'Once' });
  await eventually(() => dev.modelHeard('Once'));
  dev.cable.cut();
  dev.cable.restore();

  const { id } = await sending;
  await session.idle();
  expect(await session.turns()).toMatchObject([{ messageIds: [id], text: 'ECHO Once' }]);
});

test('a killed server leaves no ssh, even on a dead link, and its successor finds the work', async () => {
  const { rig, dev, openOn, stateOf } = await start('dev');
  const session = await openOn('dev');
  await session.ask(script(shell(blockUntil('go'))));
  expect(rig.processes('ssh_config')).toHaveLength(1);
  dev.cable.loseAnswers();
  await rig.kill();
  await expect.poll(() => rig.processes()).toEqual([]);
  await expect.poll(() => dev.processes('bridge')).toEqual([]);

  dev.touch('go');
  await rig.start();
  await expect.poll(() => stateOf('dev')).toBe('online');
  await session.idle();
  expect((await session.turns()).map(({ cause }) => cause)).toEqual(['user', 'task']);
});

test('a remote server that crashes is started again', async () => {
  const { dev, openOn } = await start('dev');
  const session = await openOn('dev');
  await session.send(script({ say: 'Half', gate: 'end' }));
  const ended = eventOf(session, 'turn.ended');
  process.kill(dev.processes('serve --background')[0], 'SIGKILL');
  dev.model.open('end');
  expect(await ended).toMatchObject({ status: 'completed' });
});

test('a machine behind a jump host comes back after a cut, and a killed server leaves neither ssh', async () => {
  const { rig, jump, configure, openOn, stateOf } = await start('dev', 'jump');
  configure('Host dev\nProxyJump jump');
  const session = await openOn('dev');
  jump.cable.cut();
  await expect.poll(() => stateOf('dev')).toBe('offline');
  jump.cable.restore();
  await expect.poll(() => stateOf('dev')).toBe('online');
  expect((await session.ask('Hi')).text).toBe('ECHO Hi');

  expect(rig.processes('ssh_config')).toHaveLength(2);
  jump.cable.loseAnswers();
  await rig.kill();
  await expect.poll(() => rig.processes()).toEqual([]);
});

const sharing = (bin) => `ControlMaster auto\nControlPersist yes\nControlPath ${bin}/master-%n\n`;

test("a user's options for terminals do not reach the link, which opens no master connection", async () => {
  const { rig, bin, configure, openOn } = await start('dev');
  configure(`${sharing(bin)}RequestTTY force\nRemoteCommand false\nPermitLocalCommand yes\nLocalCommand echo hi`);
  expect((await (await openOn('dev')).ask('Hi')).text).toBe('ECHO Hi');
  await rig.kill();
  await expect.poll(() => rig.processes()).toEqual([]);
  expect(existsSync(join(bin, 'master-dev'))).toBe(false);
});

test('a server that stops does not wait for a master connection whose link is dead', async () => {
  const { rig, bin, dev, ssh, configure, openOn } = await start('dev', 'jump');
  configure(`${sharing(bin)}Host dev\nProxyJump jump`);
  await ssh('dev', 'true');
  await openOn('dev');
  dev.cable.loseAnswers();
  await rig.kill('SIGTERM');
  expect(rig.server.exitCode).toBe(0);
});

test('a login that only a person can make goes through their master connection, which outlasts the server', async () => {
  const { rig, bin, dev, ssh, configure, stateOf } = await start('dev');
  configure(sharing(bin));
  const add = () => rig.api.addHost({ name: 'box', destination: 'keyless' });
  expect(await add()).toMatchObject({ state: 'offline', problem: expect.stringContaining('master connection') });
  await ssh('-i', join(bin, 'user'), 'keyless', 'true');
  expect(await add()).toMatchObject({ state: 'online' });

  await rig.kill();
  await expect.poll(() => dev.processes('bridge')).toEqual([]);
  await rig.start();
  await expect.poll(() => stateOf('box')).toBe('online');
  await ssh('-O', 'exit', 'keyless');
  await expect.poll(() => stateOf('box')).toBe('offline');
});

test('the command line says that a message may have arrived, when a cut hides the answer for good', async () => {
  const { dev, holdfast, openOn } = await start('dev');
  const session = await openOn('dev');
  dev.cable.loseAnswers();
  const sending = holdfast('send', session.id, 'Once');
  await eventually(() => dev.modelHeard('Once'));
  await Promise.all([holdfast('hosts', 'rm', 'dev'), expect(sending).rejects.toThrow('may have arrived')]);
});

test('the command line says when a host is offline, and when it is back', async () => {
  const { dev, holdfast, openOn } = await start('dev');
  const session = await openOn('dev');
  await session.ask(script(shell(blockUntil('go'), 'watcher')));
  const attach = holdfast('attach', session.id);
  let told = '';
  attach.child.stderr.on('data', (text) => (told += text));
  await expect.poll(() => told).toContain('Waiting on');

  dev.cable.cut();
  await expect.poll(() => told).toContain('dev is offline');
  expect((await holdfast('tasks')).stdout).toMatch(/offline +watcher/);
  expect(JSON.parse((await holdfast('ls', '--json')).stdout).sessions).toMatchObject([{ offline: true }]);
  dev.touch('go');
  dev.cable.restore();
  expect(await attach).toMatchObject({
    stdout: 'DONE\nWOKE completed\n',
    stderr: expect.stringContaining('dev is back'),
  });
});

test.each([
  ['host key of stranger', { destination: 'stranger' }],
  ['ssh-copy-id keyless', { destination: 'keyless' }],
  ['npm install -g', { destination: 'dev', command: "/no/such'; touch $HOME/ran; '" }],
])('says what to do: %s', async (advice, address) => {
  const { rig, dev, configure } = await start('dev');
  configure('LogLevel QUIET');
  expect(await rig.api.addHost({ name: 'box', ...address })).toMatchObject({
    state: 'offline',
    problem: expect.stringContaining(advice),
  });
  expect(existsSync(join(dev.home, 'ran'))).toBe(false);
});

test('the command line adds, lists and removes a host', async () => {
  const { dev, holdfast } = await start('dev');
  await expect(holdfast('hosts', 'add', 'box', 'stranger')).rejects.toThrow('host key');
  await holdfast('hosts', 'add', 'box', 'dev', '--command', '~/tools/holdfast', '--remote-data-dir', "~/it's mine");
  expect(existsSync(join(dev.home, "it's mine/token"))).toBe(true);
  expect((await holdfast('hosts', 'ls')).stdout).toMatch(/box +dev +online/);
  await holdfast('hosts', 'rm', 'box');
  expect(JSON.parse((await holdfast('hosts', 'ls', '--json')).stdout)).toEqual({ hosts: [] });
});

test('the command line runs, lists and stops work on a host', async () => {
  const { rig, dev, holdfast } = await start('dev');
  await holdfast('hosts', 'add', 'dev', 'dev');
  await expect(holdfast('run', '--host', 'dev', 'hello')).rejects.toThrow('--cwd');
  const there = ['--host', 'dev', '--cwd', dev.cwd, '--trust', '--title', 'far'];
  expect((await holdfast('run', ...there, 'hello')).stdout).toBe('ECHO hello\n');
  await holdfast('send', 'far', script(shell(blockUntil('never'), 'watcher')));
  await expect.poll(async () => (await holdfast('ls')).stdout).toMatch(/background +1 +claude +dev .* far/);
  expect((await holdfast('tasks')).stdout).toMatch(/dev .* watcher/);
  await holdfast('stop', 'far', 'watcher');
  await holdfast('wait', 'far');
  expect([dev.modelHeard('hello'), rig.modelHeard('hello')]).toEqual([true, false]);
});
