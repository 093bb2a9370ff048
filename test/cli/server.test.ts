import { once } from 'node:events';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, bash, blockUntil, eventually, script, shell, startBareRig, startCliRig } from './cli.ts';

const environmentOf = (pid) => readFileSync(`/proc/${pid}/environ`, 'utf8');

test('several commands at once share one detached server, in a data folder of any depth', async () => {
  const rig = await startBareRig();
  const deep = join(rig.root, 'deep '.repeat(30));
  renameSync(rig.dataDir, deep);
  rig.dataDir = deep;
  const results = await Promise.all([1, 2, 3, 4].map(() => rig.begin([], { HOLDFAST_AGENT: 'a:b:c' }).done));
  const { port, pid } = rig.address();
  const expected = { code: 0, stdout: `Holdfast is at http://127.0.0.1:${port}/\n`, stderr: '' };
  expect(results).toEqual([expected, expected, expected, expected]);
  await expect.poll(rig.servers).toEqual([pid]);
  expect(readlinkSync(`/proc/${pid}/cwd`)).toBe('/');
  expect(environmentOf(pid)).not.toContain('HOLDFAST_AGENT');
  const log = join(deep, 'server.log');
  expect(statSync(log).mode & 0o777).toBe(0o600);
  expect(readFileSync(log, 'utf8')).not.toContain(readFileSync(join(deep, 'token'), 'utf8').trim());
});

test('a program that took the port of a crashed server hears nothing, and the flags outlast the crash', async () => {
  const rig = await startCliRig({ flags: ['--max-agents', '3'] });
  await rig.kill();
  let visits = 0;
  const stranger = createServer((socket) => socket.destroy(void visits++));
  onTestFinished(() => void stranger.close());
  await once(stranger.listen(rig.address().port, '127.0.0.1'), 'listening');
  expect(await rig.json('ls')).toEqual({ sessions: [] });
  expect(rig.processes('--max-agents=3')).toHaveLength(1);
  expect((await rig.json('open')).url).not.toContain(rig.url);
  await rig.output('down');
  expect(visits).toBe(0);
});

test('says why a server cannot start in the background', async () => {
  const rig = await startBareRig();
  writeFileSync(join(rig.dataDir, 'config.json'), '{ nonsense');
  expect(await rig.holdfast('ls')).toMatchObject({ code: 1, stderr: expect.stringContaining('config.json') });
});

test('serve checks its flags, and names the server that has the data folder', async () => {
  const rig = await startCliRig();
  for (const flag of ['--port=70000', '--port=', '--idle-timeout=soon', '--max-agents=0']) {
    expect(await rig.holdfast('serve', flag)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(flag.split('=')[0]),
    });
  }
  const second = await rig.holdfast('serve', '--port', '0');
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`pid ${rig.server.pid}`) });
  expect(await rig.json('ls')).toEqual({ sessions: [] });
});

test.each(['SIGTERM', 'SIGINT', 'SIGHUP'])('on %s, serve says what it leaves running', async (signal) => {
  const rig = await startCliRig();
  await (await rig.open()).ask(script(shell(blockUntil('never'))));
  await rig.kill(signal);
  expect(rig.printed).toMatch(/left 1 working agent running.*`holdfast down` ends/);
  expect(rig.server.exitCode).toBe(0);
});

test('a browser is opened from a terminal alone, with a code that is not the token', async () => {
  const rig = await startBareRig();
  const bin = join(rig.root, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'browser'), `#!/bin/sh\necho "$1" >> ${rig.path('opened')}\n`, { mode: 0o755 });
  const env = { BROWSER: join(bin, 'browser') };
  const { stdout } = await rig.begin([], env).done;
  const [, url, token] = /(http:\S+)\/#token=(\S+)/.exec(stdout);
  expect((await rig.inTerminal(rig.commandLine('--no-open'), env).done).code).toBe(0);
  await rig.inTerminal(rig.commandLine(), env).done;
  const opened = await eventually(() => rig.exists('opened') && rig.read('opened'));
  expect(opened).toMatch(/^http:\S+\/#code=[\w-]+\n$/);
  expect(opened).not.toContain(token);
  const answer = await fetch(`${url}/sign-in`, {
    method: 'POST',
    body: JSON.stringify({ code: opened.split('=')[1].trim() }),
  });
  expect(await answer.json()).toEqual({ token });
});

test("an agent restarts the server and carries on; the new one has the old one's port, flags and environment", async () => {
  const rig = await startCliRig({ flags: ['--idle-timeout', '500'] });
  const session = await rig.open({ env: { SESSION_SECRET: 'hush' } });
  const restart = bash(`'${process.execPath}' '${BIN}' restart > said`);
  const turn = await session.ask(script(shell(blockUntil('never'), 'watcher'), restart, { say: 'Still here' }));
  expect(turn).toMatchObject({ status: 'completed', text: 'Still here' });
  expect(rig.read('said')).toContain(`Restarted at ${rig.url}.`);
  const { pid } = await rig.api.getServer({});
  expect(rig.processes('--background --data-dir').concat(rig.processes('--idle-timeout=500'))).toEqual([pid, pid]);
  expect(environmentOf(pid)).not.toMatch(/SESSION_SECRET|HOLDFAST_AGENT/);
  expect(await session.tasks()).toMatchObject([{ title: 'watcher' }]);
});

test('restart --new-token shuts out the old token, and commands that follow work go on', async () => {
  const rig = await startCliRig();
  const session = await rig.open();
  await session.ask(script(shell(`echo first; ${blockUntil('go')}; echo second`, 'talker')));
  const [logs, attach] = [rig.begin(['logs', '-f', session.id, 'talker']), rig.begin(['attach', session.id])];
  await Promise.all([logs.shows('first'), attach.shows('Waiting on')]);
  await rig.output('restart', '--new-token');
  await expect(rig.client.sessions()).rejects.toMatchObject({ code: 'unauthorized' });
  expect(await rig.connect().sessions()).toHaveLength(1);
  rig.touch('go');
  expect(await logs.done).toMatchObject({ code: 0, stdout: expect.stringMatching(/^first\nsecond\n/) });
  expect(await attach.done).toMatchObject({ code: 0, stdout: expect.stringContaining('WOKE completed') });
});

test('restart takes allowed origins from config.json, and stops no server over a mistake there', async () => {
  const rig = await startCliRig();
  const configure = (config) => writeFileSync(join(rig.dataDir, 'config.json'), config);
  const statusFor = async (origin) => (await fetch(rig.url, { headers: { origin } })).status;
  for (const mistake of [
    '{ nonsense',
    '{ "allowOrigins": ["phone.example"] }',
    '{ "allowOrigins": ["https://*.example"] }',
    '{ "agents": { "mine": {} } }',
  ]) {
    configure(mistake);
    expect(await rig.holdfast('restart'), mistake).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('config.json'),
    });
    expect(await statusFor('https://phone.example')).toBe(403);
  }
  configure('{ "allowOrigins": ["HTTPS://Phone.example/"] }');
  await rig.output('restart');
  expect([await statusFor('https://phone.example'), await statusFor('https://other.example')]).toEqual([200, 403]);
});

test.each([
  ['removed', (path) => rmSync(path)],
  ['edited', (path) => writeFileSync(path, 'mine')],
])('with the token %s under a server, says how to recover, and down still ends the work', async (_, spoil) => {
  const rig = await startCliRig();
  await (await rig.open()).ask(script(shell(blockUntil('never'))));
  spoil(join(rig.dataDir, 'token'));
  const advised = { code: 1, stderr: expect.stringContaining(`kill -9 ${rig.server.pid}`) };
  expect(await rig.holdfast('ls')).toMatchObject(advised);
  expect(await rig.holdfast('down')).toMatchObject(advised);
  expect(rig.processes('never')).toEqual([]);
  await rig.kill();
  expect((await rig.json('ls')).sessions).toHaveLength(1);
});

test('an empty --data-dir does not stand for the usual folder', async () => {
  const rig = await startBareRig();
  expect(await rig.holdfast('down', '--data-dir', '')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--data-dir'),
  });
});

const damage = (dataDir) => {
  for (const name of readdirSync(dataDir).filter((file) => file.startsWith('holdfast.db'))) {
    writeFileSync(join(dataDir, name), 'not a database '.repeat(500));
  }
};

test.each(['up', 'gone', 'gone, and its database damaged', 'gone, and no file can grow'])(
  'down ends agents, tasks and leftovers when the server is %s',
  async (state) => {
    const rig = await startCliRig();
    const session = await rig.open();
    const stubborn = bash(`setsid nohup sh -c 'trap "" TERM; ${blockUntil('never')}' >/dev/null 2>&1 &`);
    await session.ask(script(shell(blockUntil('never')), stubborn));
    await session.until(({ tasks }) => tasks.some(({ kind }) => kind === 'process'));
    if (state !== 'up') await rig.kill();
    if (state.includes('damaged')) damage(rig.dataDir);
    const limit = state.includes('grow') ? 'ulimit -f 0; ' : '';
    expect(await rig.inShell(limit + rig.commandLine('down'))).toMatchObject({ code: 0 });
    expect(rig.processes().filter((pid) => pid !== rig.server.pid)).toEqual([]);
    await expect.poll(rig.servers).toEqual([]);
  },
);
