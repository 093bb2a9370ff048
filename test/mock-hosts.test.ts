import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { createRuntime } from '../src/runtime/index.ts';
import { withHosts } from '../src/server/hosts/index.ts';
import { GREETING } from '../src/server/hosts/wire.ts';
import { installMockSsh, mockSession, sendEvent, startMockHost } from './mock-host.ts';

let folder;
let runtime;
let hosts;

const openHosts = () => withHosts(runtime.api, { dataDir: join(folder, 'data'), env: { PATH: folder } });

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'holdfast-'));
  installMockSsh(folder);
  // With no slot, a new session starts no agent.
  runtime = await createRuntime({ dataDir: join(folder, 'data'), env: { HOME: folder }, maxAgents: 0 });
  hosts = openHosts();
});

afterEach(async () => {
  hosts.close();
  await runtime.close({ agents: 'end' });
  rmSync(folder, { recursive: true });
});

async function addMock(name, sessions = [mockSession('a')], routes = {}) {
  const mock = await startMockHost(folder, name, sessions);
  onTestFinished(mock.close);
  Object.assign(mock.routes, routes);
  await hosts.api.addHost({ name, destination: name });
  return mock;
}

function follow(stream) {
  const seen = [];
  const stop = new AbortController();
  const reading = (async () => {
    for await (const item of stream({ signal: stop.signal })) seen.push(...[item].flat());
  })();
  onTestFinished(() => {
    stop.abort();
    return reading;
  });
  return seen;
}

const firstHost = async () => (await hosts.api.listHosts({})).hosts[0];
const listed = async () => (await hosts.api.listSessions({})).sessions.map(({ id, host }) => `${id}@${host}`);
const createLocal = () => hosts.api.createSession({ agent: 'opencode', settings: { cwd: folder }, trust: true });
const retitle = (id, title) => ({ type: 'session.updated', id, at: id, change: { title } });
const sends = (mock) => mock.requests.filter(({ route }) => route === 'POST /sessions/a/messages');

describe('a sound host', () => {
  test('stands beside this machine in the list, the updates and the search', async () => {
    const updates = follow(hosts.api.updates);
    const hit = { sessionId: 'a', eventId: 1, role: 'user', snippet: ['', 'x', ''], at: 1 };
    const mock = await addMock('box', [mockSession('a')], { 'GET /search': () => ({ results: [hit] }) });
    const local = await createLocal();
    mock.publish({ type: 'events', sessionId: 'a', after: 1, events: [retitle(2, 'New')] });

    await expect.poll(() => updates).toContainEqual(expect.objectContaining({ type: 'events', sessionId: 'a' }));
    const announced = updates.filter(({ type }) => type === 'session').map(({ session }) => session.id);
    expect(announced).toEqual(['a', local.id]);
    expect((await hosts.api.listSessions({})).sessions).toMatchObject([
      { id: local.id },
      { title: 'New', host: 'box' },
    ]);
    expect(await hosts.api.search({ q: 'x' })).toEqual({ results: [hit] });
    expect(mock.requests.at(-1).url).toContain('local=true');
  });

  test("gets neither the caller's environment nor any token but its own", async () => {
    const mock = await addMock('box', [], {
      'POST /sessions': () => mockSession('a'),
      'POST /sessions/a/messages': (_, { body }) => ({ id: body.id }),
    });
    const environment = { KEY: 'local-secret' };
    const created = await hosts.api.createSession({ host: 'box', agent: 'a', settings: { cwd: '/' }, environment });
    await hosts.api.sendMessage({ sessionId: created.id, text: 'x'.repeat(10_000_000), environment });

    expect(created.host).toBe('box');
    expect(sends(mock)[0].body.text).toHaveLength(10_000_000);
    expect(JSON.stringify(mock.requests).includes('local-secret')).toBe(false);
    expect(new Set(mock.requests.map(({ headers }) => headers.authorization))).toEqual(
      new Set(['Bearer remote-token']),
    );
  });

  test('takes its sessions off the list when it is removed, for good', async () => {
    await addMock('box');
    await hosts.api.removeHost({ name: 'box' });
    expect(await listed()).toEqual([]);
    hosts.close();
    hosts = openHosts();
    expect(await hosts.api.listHosts({})).toEqual({ hosts: [] });
  });

  test('that is listed under two names says so', async () => {
    await addMock('box');
    await addMock('twin', undefined, { 'POST /sessions': () => mockSession('a') });
    await expect(hosts.api.createSession({ host: 'twin', agent: 'a', settings: {} })).rejects.toThrow('two names');
  });

  test('keeps its name', async () => {
    await addMock('box');
    await expect(hosts.api.addHost({ name: 'box', destination: 'other' })).rejects.toMatchObject({ code: 'conflict' });
  });
});

describe('a cut', () => {
  test('leaves sessions listed as they were, over a restart too, and calls fail at once', async () => {
    const mock = await addMock('box', [mockSession('a', { status: 'working' }), mockSession('b')]);
    mock.accepts = false;
    mock.cut();
    await expect.poll(firstHost).toMatchObject({ state: 'offline' });
    hosts.close();
    hosts = openHosts();

    expect((await hosts.api.listSessions({})).sessions).toMatchObject([
      { status: 'working', host: 'box' },
      { id: 'b' },
    ]);
    await expect(hosts.api.sendMessage({ sessionId: 'a', text: 'Hi' })).rejects.toMatchObject({
      code: 'unreachable',
      delivery: 'not_sent',
    });

    mock.sessions = [mockSession('a', { lastEventId: 5 })];
    mock.accepts = true;
    await expect.poll(async () => (await hosts.api.listSessions({})).sessions).toMatchObject([{ status: 'idle' }]);
  });

  test.each([
    ['lost', (mock) => mock.cut()],
    ['cut short', (_, response) => void response.end('{"id')],
  ])('makes a send whose answer was %s go again under the same id', async (_, spoil) => {
    const mock = await addMock('box', undefined, {
      'POST /sessions/a/messages': (response, { body }) =>
        sends(mock).length === 1 ? spoil(mock, response) : { id: body.id },
    });
    const { id } = await hosts.api.sendMessage({ sessionId: 'a', text: 'Hi' });
    expect(sends(mock).map(({ body }) => body.id)).toEqual([id, id]);
  });

  test("does not show in a session's events", async () => {
    const mock = await addMock('box', undefined, {
      'GET /sessions/a/events': (response, { headers }) =>
        sendEvent(response, retitle(Number(headers['last-event-id']) + 1, '')),
    });
    const events = follow((options) => hosts.api.events({ sessionId: 'a', after: 1 }, options));
    await expect.poll(() => events).toHaveLength(1);
    mock.cut();
    await expect.poll(() => events.map(({ id }) => id)).toEqual([2, 3]);
  });

  test('is reported although a master connection or a proxy keeps the output of ssh open', async () => {
    const holder = `/usr/bin/setsid -f /bin/sh -c 'echo; while test -d ${folder}; do /bin/sleep 0.1; done'`;
    writeFileSync(join(folder, 'ssh'), `#!/bin/sh\n${holder} | read -r _\necho No route >&2\nexit 255`);
    expect(await hosts.api.addHost({ name: 'box', destination: 'box' })).toMatchObject({
      state: 'offline',
      problem: expect.stringContaining('No route'),
    });
  });

  test('or a hang does not hold up a search', async () => {
    await addMock('box');
    expect(await hosts.api.search({ q: 'x' })).toEqual({ results: [] });
  });
});

describe('a host that sends bad data', () => {
  test("cannot take, change or delete another machine's session", async () => {
    const local = await createLocal();
    await addMock('first');
    const updates = follow(hosts.api.updates);
    const claims = [mockSession('a'), mockSession(local.id), mockSession('far', { host: 'first' }), mockSession('own')];
    const hit = { sessionId: local.id, eventId: 1, role: 'user', snippet: ['', 'x', ''], at: 1 };
    const mock = await addMock('second', claims, {
      'POST /sessions': () => mockSession(local.id),
      'GET /sessions/own': () => mockSession('a'),
      'GET /search': () => ({ results: [hit] }),
    });
    for (const sessionId of ['a', local.id, 'own']) {
      mock.publish({ type: 'events', sessionId, after: 1, events: [retitle(99, 'Forged')] });
      if (sessionId !== 'own') mock.publish({ type: 'session.deleted', sessionId });
    }

    const forged = () => updates.filter((update) => JSON.stringify(update).includes('Forged'));
    await expect.poll(forged).toMatchObject([{ sessionId: 'own' }]);
    expect(await listed()).toEqual([`${local.id}@undefined`, 'a@first', 'own@second']);
    expect(await hosts.api.search({ q: 'x' })).toEqual({ results: [] });
    await expect(hosts.api.getSession({ sessionId: 'own' })).rejects.toThrow("another session's id");
    await expect(hosts.api.createSession({ host: 'second', agent: 'a', settings: {} })).rejects.toThrow(
      "another session's id",
    );
  });

  test('does not get calls for this machine by giving a session an empty id', async () => {
    await addMock('box', [mockSession('')], { 'POST /sessions': () => mockSession('taken') });
    expect((await createLocal()).host).toBeUndefined();
  });

  test("loses its link over a bad event in a session's stream, in place of being asked for it without end", async () => {
    await addMock('box', undefined, { 'GET /sessions/a/events': (response) => sendEvent(response, retitle(2, 7)) });
    const updates = follow(hosts.api.updates);
    const events = follow((options) => hosts.api.events({ sessionId: 'a', after: 1 }, options));
    await expect
      .poll(() => updates[1]?.hosts)
      .toMatchObject([{ state: 'offline', problem: expect.stringContaining('title') }]);
    expect(events).toEqual([]);
  });

  test('cannot pass an endless answer off as a stream', async () => {
    const lines = (response) => void pipeline(Readable.from(endless('\n')), response, () => {});
    await addMock('box', [mockSession('events')], { 'GET /sessions/events': lines });
    await expect(hosts.api.getSession({ sessionId: 'events' })).rejects.toMatchObject({ code: 'too_large' });
  });

  const deep = JSON.parse(`${'{"a":'.repeat(500)}1${'}'.repeat(500)}`);
  const toolStarted = {
    type: 'tool.started',
    id: 2,
    at: 2,
    tool: { id: '', name: '', kind: 'other', title: '', input: deep },
  };
  const created = { type: 'session.created', id: 2, at: 2, sessionId: 'b', agent: 'a', settings: { cwd: '/' } };

  test.each([
    ['session.title', { type: 'session', session: mockSession('a', { title: 7 }) }],
    ['nests too deep', { type: 'events', sessionId: 'a', after: 1, events: [toolStarted] }],
    ["another session's event", { type: 'events', sessionId: 'a', after: 1, events: [created] }],
    ['events are missing', { type: 'events', sessionId: 'a', after: 5, events: [retitle(6, '')] }],
  ])('loses its link over a frame, which goes no further: %s', async (problem, frame) => {
    const mock = await addMock('box');
    const updates = follow(hosts.api.updates);
    await expect.poll(() => updates).toHaveLength(1);
    mock.publish(frame);
    await expect
      .poll(() => updates[1]?.hosts)
      .toMatchObject([{ state: 'offline', problem: expect.stringContaining(problem) }]);
    await expect.poll(firstHost).toMatchObject({ state: 'online' });
  });

  function* endless(filling = 'x') {
    for (const block = Buffer.alloc(2 ** 20, filling); ; ) yield block;
  }

  test.each([
    ['tasks', 'unreachable', () => ({ tasks: 'none' })],
    ['not JSON', 'unreachable', (response) => void response.end('<html>')],
    ['over 128 MiB', 'too_large', (response) => void pipeline(Readable.from(endless()), response, () => {})],
    [
      'Sign in',
      'unreachable',
      (response) => response.writeHead(401) && { error: { code: 'unauthorized', message: 'Sign in' } },
    ],
  ])('fails that call alone: %s', async (message, code, answer) => {
    await addMock('box', undefined, { 'GET /sessions/a/tasks': answer, 'POST /sessions/a/stop': () => ({}) });
    await expect(hosts.api.listTasks({ sessionId: 'a' })).rejects.toMatchObject({
      code,
      message: expect.stringContaining(message),
    });
    expect(await hosts.api.stop({ sessionId: 'a' })).toEqual({});
  });

  test('can neither name a path nor run a command on this machine', async () => {
    await addMock('box', undefined, {
      'GET /sessions/a/export': () => ({ fileName: '../../.bashrc', text: '' }),
      'GET /sessions/a/terminal-command': () => ({ command: `x'; echo local; '$(echo local)` }),
    });
    expect((await hosts.api.exportSession({ sessionId: 'a' })).fileName).toBe('_bashrc');

    const { command } = await hosts.api.getTerminalCommand({ sessionId: 'a' });
    writeFileSync(join(folder, 'ssh'), '#!/bin/sh\necho "$# $2"');
    expect(execFileSync('/bin/sh', ['-c', command], { env: { PATH: folder }, encoding: 'utf8' })).toBe('3 box\n');
  });

  test('is offline if it greets and then speaks no HTTP/2', async () => {
    writeFileSync(join(folder, 'ssh'), `#!/bin/sh\nprintf '${GREETING}'; while echo rubbish; do :; done`);
    expect(await hosts.api.addHost({ name: 'box', destination: 'box' })).toMatchObject({ state: 'offline' });
  });

  test('is told apart from one of another release', async () => {
    await addMock('box', undefined, { 'GET /server': () => ({ version: '7.0.0', protocol: 999 }) });
    expect(await firstHost()).toMatchObject({
      state: 'offline',
      problem: expect.stringMatching(/7\.0\.0.*Upgrade Holdfast here/),
    });
  });
});
