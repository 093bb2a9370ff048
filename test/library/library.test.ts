import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { createRuntime, HoldfastError } from '../../src/runtime/index.ts';
import { parrot } from '../package/consumer/parrot.ts';
import { blockUntil, logOf, script, shell, startRuntimeRig, startServerRig, write } from '../rig.ts';

describe.each([
  ['a runtime', startRuntimeRig],
  ['a client', startServerRig],
])('%s', (_, startRig) => {
  test('aborting ends a wait or a stream, and not the work', async () => {
    const rig = await startRig();
    const session = await rig.open();
    const abort = new AbortController();
    const { signal } = abort;
    const waits = [
      session.ask(script({ say: 'Hello', gate: 'go' }), { signal }),
      session.until(() => false, { signal }),
    ];
    const outcomes = Promise.allSettled(waits);
    for await (const event of session.events({ signal })) if (event.type === 'text.delta') abort.abort('enough');
    expect(await outcomes).toEqual(waits.map(() => ({ status: 'rejected', reason: 'enough' })));
    await expect(session.send('never sent', { signal })).rejects.toBe('enough');

    rig.model.open('go');
    await session.idle();
    expect(await session.turns()).toMatchObject([{ status: 'completed', text: 'Hello' }]);
  });

  test('errors carry their code, the delivery, the work at stake, and whether a person must act', async () => {
    const rig = await startRig();
    const session = await rig.open();
    await session.ask(script(shell(blockUntil('never'), 'watcher')));
    const error = await session.send('hello', { settings: { env: { A: '1' } } }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(HoldfastError);
    expect(error).toMatchObject({
      code: 'restart_would_stop_background_work',
      delivery: 'not_sent',
      tasks: [{ title: 'watcher' }],
    });
    expect(error.needsPerson).toBe(true);
    await expect(session.stopTask('no/such task')).rejects.toMatchObject({ code: 'not_found' });
  });

  test('a request waits for an answer, also for a reader that comes late', async () => {
    const rig = await startRig();
    const session = await rig.open();
    const sent = await session.send(script(write(rig.path('file'))));
    await session.until(({ status }) => status === 'needs_input');
    await (rig.reopen?.() ?? rig.kill().then(rig.start));

    const again = (rig.runtime ?? rig.client).session(session.id);
    const { value: request } = await again.requests().next();
    expect(rig.exists('file')).toBe(false);
    await again.answer(request.id, { decision: 'allow' });
    await again.idle();
    expect(await again.turns()).toMatchObject([{ messageIds: [sent.id], status: 'completed' }]);
    expect(rig.exists('file')).toBe(true);
    await expect(again.answer(request.id, { decision: 'deny' })).rejects.toMatchObject({ code: 'already_answered' });
  });

  test('a wait ends with an error when its session is deleted', async () => {
    const session = await (await startRig()).open();
    const waiting = expect(session.until(() => false)).rejects.toMatchObject({ code: 'not_found' });
    await session.delete();
    await waiting;
  });
});

test("a client's stream crosses a crash with nothing lost or repeated, and a send with no answer is `unknown`", async () => {
  const rig = await startServerRig();
  const connections = [];
  const client = createClient({ url: rig.url, token: rig.token, onConnection: (up) => connections.push(up) });
  const session = client.session((await rig.open()).id);
  const sent = await session.send(script({ say: 'Before', gate: 'go', ...shell('true') }, { say: 'After' }));
  const events = [];
  for await (const event of session.events()) {
    events.push(event);
    if (event.type === 'turn.ended') break;
    if (event.type !== 'text.delta' || connections.length > 1) continue;
    await rig.kill();
    const error = await session.send('hello').catch((thrown) => thrown);
    expect([error.code, error.delivery, error.needsPerson]).toEqual(['unreachable', 'unknown', false]);
    rig.model.open('go');
    await rig.start();
  }
  expect(connections.join()).toMatch(/^true(,false)+,true$/);
  expect(events).toEqual((await logOf(session)).slice(0, events.length));
  expect((await sent.turn()).text).toMatch(/^Before\s+After/);
});

test('one runtime holds a data folder at a time', async () => {
  const { dataDir, env } = await startRuntimeRig();
  await expect(createRuntime({ dataDir, env })).rejects.toMatchObject({ code: 'data_folder_in_use' });
});

test("a third party's adapter runs, and keeps its memory across a restart", async () => {
  const adapters = [parrot(join(import.meta.dirname, '../package/consumer/parrot-agent.mjs'))];
  const rig = await startRuntimeRig({ runtime: { adapters } });
  const session = await rig.open({}, 'parrot');
  expect((await session.ask('hello')).text).toBe('1: HELLO');
  await rig.reopen();
  expect((await rig.runtime.session(session.id).ask('again')).text).toBe('2: AGAIN');
});
