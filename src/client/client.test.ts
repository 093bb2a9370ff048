import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate as breathe } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createClient } from './client.ts';

test("a proxy's own page in place of an answer is a typed error, with a send's delivery", async () => {
  async function* page() {
    yield '<html>Sign in</html>';
  }
  const { api } = createClient({ token: '', transport: async () => ({ status: 200, chunks: page() }) });
  await expect(api.sendMessage({ sessionId: 'a', text: 'Hi' })).rejects.toMatchObject({
    code: 'unreachable',
    delivery: 'unknown',
  });
});

test.each(['.', '..'])('the id %s never reaches another route', async (id) => {
  const transport = vi.fn();
  const { api } = createClient({ token: '', transport });
  const refusal = { code: 'not_found' };
  await expect(api.stopTask({ sessionId: 'a', taskId: id })).rejects.toMatchObject(refusal);
  await expect(api.events({ sessionId: id })[Symbol.asyncIterator]().next()).rejects.toMatchObject(refusal);
  expect(transport).not.toHaveBeenCalled();
});

test('a stream that goes silent counts as dropped after 40 s', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  async function* silence(signal) {
    yield ': connected\n\n';
    await once(signal, 'abort');
  }
  const states = [];
  const { api } = createClient({
    token: '',
    transport: async ({ signal }) => ({ status: 200, chunks: silence(signal) }),
    onConnection: (connected) => states.push(connected),
  });
  void api.updates()[Symbol.asyncIterator]().next();
  await vi.advanceTimersByTimeAsync(35_000);
  expect(states).toEqual([true]);
  await vi.advanceTimersByTimeAsync(5000);
  expect(states).toEqual([true, false]);
});

test('a stream that connects and at once fails, again and again, backs off', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  async function* greeting() {
    yield ': connected\n\n';
  }
  const transport = vi.fn(async () => ({ status: 200, chunks: greeting() }));
  void createClient({ token: '', transport }).api.events({ sessionId: 'a' })[Symbol.asyncIterator]().next();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(transport).toHaveBeenCalledTimes(10);
});

async function clientOf(answer) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return createClient({ token: '', url: `http://127.0.0.1:${server.address().port}` });
}

test('a stream can be aborted after garbage has been collected', async () => {
  const { api } = await clientOf((_, response) => response.write('data: {"type":"problem"}\n\n'));
  const hangUp = new AbortController();
  const updates = api.updates({ signal: hangUp.signal })[Symbol.asyncIterator]();
  await updates.next();
  setFlagsFromString('--expose-gc');
  for (let round = 0; round < 3; round++) await breathe().then(runInNewContext('gc'));
  const next = updates.next();
  await breathe();
  hangUp.abort();
  expect((await next).done).toBe(true);
});

test('a redirect is not followed', async () => {
  const paths = [];
  const { api } = await clientOf(({ url }, response) => {
    paths.push(url);
    response.writeHead(307, { location: '/elsewhere' }).end();
  });
  await expect(api.listSessions({})).rejects.toMatchObject({ code: 'unreachable' });
  expect(paths).toEqual(['/api/sessions']);
});
