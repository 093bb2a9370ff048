import { expect, test } from 'vitest';
import { blockUntil, endedTurn, eventOf, logOf, script, shell, startRuntimeRig, write } from './rig.ts';

async function started(options?) {
  const rig = await startRuntimeRig(options);
  const fork = async (from, turn, at?) =>
    rig.runtime.session((await rig.api.forkSession({ sessionId: from.id, turnId: turn.id, at })).id);
  /** Which of the test's words the model is told when the session goes on. */
  const remembered = async (session) => {
    expect((await session.ask('next')).status).toBe('completed');
    return [...new Set(JSON.stringify(rig.lastRequest().messages).match(/\b(alpha|bravo|charlie)\b/g))];
  };
  return { rig, fork, remembered };
}

const textsOf = async (session) => (await session.turns()).map(({ text }) => text);

test('branches after or before any turn, and a fork of a fork does too', async () => {
  const { rig, fork, remembered } = await started();
  const session = await rig.open({ model: 'sonnet', env: { SECRET: 'kept' } });
  const turns = [await session.ask('alpha'), await session.ask('bravo'), await session.ask('charlie')];

  const whole = await fork(session, turns[2]);
  expect(await whole.turns()).toEqual(await session.turns());
  expect(await whole.state()).toMatchObject({
    title: 'alpha (fork)',
    unread: false,
    status: 'idle',
    settings: { model: 'sonnet' },
  });
  const second = await fork(whole, turns[2], 'before');
  expect(await textsOf(second)).toEqual(['ECHO alpha', 'ECHO bravo']);
  const third = await fork(second, turns[0]);
  expect(await remembered(third)).toEqual(['alpha']);
  expect(await remembered(second)).toEqual(['alpha', 'bravo']);
  expect(await remembered(await fork(session, turns[0], 'before'))).toEqual([]);
  expect(await remembered(session)).toEqual(['alpha', 'bravo', 'charlie']);
  const conversations = (await rig.runtime.sessions()).map(({ conversation }) => conversation);
  expect(new Set(conversations).size).toBe(5);
  expect(rig.errors).toEqual([]);
});

test("leaves the original's work running, and counts only its own cost", async () => {
  const { rig, fork } = await started();
  const session = await rig.open();
  await session.ask('alpha');
  const { usage: ofOneTurn } = await session.state();
  const turn = await session.ask(script(shell(blockUntil('go'))));
  const before = await session.state();

  const copy = await fork(session, turn);
  expect(await copy.state()).toMatchObject({ status: 'idle', tasks: [], usage: { costUsd: 0 } });
  await copy.ask('bravo');
  expect((await copy.idle()).usage).toEqual(ofOneTurn);
  await copy.delete();
  expect(await session.state()).toMatchObject({ pid: before.pid, tasks: before.tasks, status: 'background' });
  rig.touch('go');
  const woken = await endedTurn(session, 'task');
  expect(woken.text).toBe('WOKE completed');
  expect(await (await fork(session, woken)).state()).toMatchObject({
    status: 'idle',
    endedTasks: [{ outcome: 'completed' }],
  });
});

test('branches before a running turn but not after it, and after it once it is interrupted', async () => {
  const { rig, fork, remembered } = await started();
  const session = await rig.open();
  await session.ask('alpha');
  const sent = await session.send(`bravo ${script({ say: 'half', gate: 'never' })}`);
  await eventOf(session, 'text.delta', ({ text }) => text.includes('half'));
  const { turn } = await session.state();
  await expect(fork(session, turn)).rejects.toMatchObject({ code: 'conflict' });
  await expect(fork(session, { id: 'unknown' })).rejects.toMatchObject({ code: 'not_found' });
  expect(await remembered(await fork(session, turn, 'before'))).toEqual(['alpha']);
  await session.interrupt();
  expect(await remembered(await fork(session, await sent.turn()))).toEqual(['alpha', 'bravo']);
});

test('says so when a crash leaves it no place to branch', async () => {
  const { rig, fork, remembered } = await started();
  const session = await rig.open();
  await session.ask('alpha');
  const sent = await session.send(`bravo ${script({ say: 'half', gate: 'never' })}`);
  await eventOf(session, 'text.delta', ({ text }) => text.includes('half'));
  process.kill((await session.state()).pid, 'SIGKILL');
  const copy = await fork(session, await sent.turn());
  expect((await logOf(copy)).at(-1)).toMatchObject({ type: 'notice', kind: 'warning' });
  expect(await textsOf(copy)).toEqual(['ECHO alpha']);
  expect(await remembered(copy)).toEqual(['alpha']);
});

test.each(['/compact', '/clear', '/context'])('branches on either side of %s', async (command) => {
  const { rig, fork, remembered } = await started();
  const session = await rig.open();
  const turns = [await session.ask('alpha'), await session.ask(command), await session.ask('bravo')];
  const whole = await fork(session, turns[2]);
  expect(await remembered(whole)).toContain('bravo');
  expect(await remembered(await fork(whole, turns[0]))).toEqual(['alpha']);
  const between = await fork(whole, turns[2], 'before');
  expect(await between.turns()).toHaveLength(2);
  const words = await remembered(between);
  expect(words).not.toContain('bravo');
  expect(words.includes('alpha')).toBe(command !== '/clear');
});

test('sends a message again after a turn that failed', async () => {
  const { rig, fork, remembered } = await started();
  const session = await rig.open();
  await session.ask('alpha');
  expect((await session.ask(`bravo ${script({ status: 400 })}`)).status).toBe('failed');
  const copy = await fork(session, await session.ask('charlie'), 'before');
  expect(await remembered(copy)).toEqual(['alpha', 'bravo']);
});

test('keeps attachments when the original is deleted', async () => {
  const { rig, fork } = await started();
  const session = await rig.open();
  const attachment = await rig.api.addAttachment({
    sessionId: session.id,
    name: 'a.txt',
    mediaType: 'text/plain',
    data: 'aGk=',
  });
  const copy = await fork(session, await session.ask('alpha', { attachments: [attachment] }));
  await session.delete();
  expect(await rig.api.getAttachment({ sessionId: copy.id, attachmentId: attachment.id })).toEqual({ data: 'aGk=' });
});

test('rewinds file edits with a preview, in a parked session too, and in a fork only its own', async () => {
  const { rig, fork } = await started();
  const session = await rig.open({ permissionMode: 'acceptEdits' });
  const writes = (writer, name) => writer.ask(script(write(rig.path(name))));
  const rewind = ({ id }, turn, preview?) => rig.api.rewindFiles({ sessionId: id, turnId: turn.id, preview });
  const present = () => ['one', 'two', 'three'].filter(rig.exists);
  const turns = [await writes(session, 'one'), await writes(session, 'two')];

  const copy = await fork(session, turns[1]);
  const own = await writes(copy, 'three');
  await expect(rewind(copy, turns[1])).rejects.toThrow('rewind from the original');
  await rewind(copy, own);
  expect(present()).toEqual(['one', 'two']);

  await rig.reopen();
  const expected = { files: [rig.path('two')], additions: 0, deletions: 1 };
  expect(await rewind(session, turns[1], true)).toEqual(expected);
  expect(present()).toEqual(['one', 'two']);
  expect(await rewind(session, turns[1])).toEqual(expected);
  expect(present()).toEqual(['one']);
});
