import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toRequest } from '../src/client/http.ts';
import { ERROR_CODES } from '../src/protocol/errors.ts';
import { ROUTES } from '../src/protocol/routes.ts';
import { manglings } from './mangle.ts';
import { PIXEL, script, shell, startServerRig } from './rig.ts';

/** A well-formed input for each operation that takes one, but for those whose job is to end work or reach a host. */
function inputsFor(rig, { sessionId, turnId, taskId }) {
  const [messageId, cwd] = [randomUUID(), rig.cwd];
  const settings = { thinking: true, spendingLimit: 1000, mcpServers: {}, env: {} };
  const attachment = { id: randomUUID(), name: 'dot.png', mediaType: 'image/png', size: 1 };
  return {
    createSession: { agent: 'claude', settings: { cwd }, title: 'New', worktree: false, environment: rig.env },
    getSession: { sessionId },
    updateSession: { sessionId, title: 'Renamed', unread: false },
    getOffer: { sessionId },
    changeSettings: { sessionId, settings, ifWorkRuns: 'refuse' },
    sendMessage: { sessionId, text: 'hello', id: messageId, delivery: 'queue', attachments: [attachment], sendAt: 1 },
    getMessage: { sessionId, messageId },
    editMessage: { sessionId, messageId, text: 'hello' },
    removeMessage: { sessionId, messageId },
    sendMessageNow: { sessionId, messageId },
    addAttachment: { sessionId, name: 'dot.png', mediaType: 'image/png', data: PIXEL },
    getAttachment: { sessionId, attachmentId: attachment.id },
    answerRequest: { sessionId, requestId: 'r', decision: 'deny', reason: 'no', answers: { q: ['a'] } },
    stopTask: { sessionId, taskId: 'another' },
    getTaskOutput: { sessionId, taskId, after: 0 },
    moveToBackground: { sessionId, toolId: 't' },
    listTurns: { sessionId, before: turnId, messageId },
    getLog: { sessionId, after: 1, taskId },
    exportSession: { sessionId, format: 'json' },
    search: { q: 'sleep', local: true },
    forkSession: { sessionId, turnId: 'another', at: 'before' },
    rewindFiles: { sessionId, turnId, preview: true },
    importConversation: { agent: 'claude', conversationId: randomUUID() },
    getDiff: { sessionId, path: 'a.txt', oldPath: 'b.txt' },
    findFiles: { sessionId, q: 'a' },
    removeWorktree: { sessionId, force: false },
    getFolder: { path: cwd },
    trustFolder: { path: cwd },
    removeHost: { name: 'another' },
  };
}

/** What the client would send, with its body cut at `length`. An input that it cannot send is passed over. */
function requestFor(route, input, length) {
  try {
    const { body, ...request } = toRequest(route, input);
    return { ...request, body: body?.slice(0, length) };
  } catch {
    return fc.pre(false);
  }
}

test('a malformed request gets an answer or a clear refusal, and harms no work', async () => {
  const rig = await startServerRig();
  const session = await rig.open();
  const turn = await session.ask(script(shell('sleep 651')));
  const { pid, tasks } = await session.until((state) => state.tasks.length > 0);
  const inputs = inputsFor(rig, { sessionId: session.id, turnId: turn.id, taskId: tasks[0].id });

  const isAnswered = async (name, mangle, cut) => {
    const { path, ...init } = requestFor(ROUTES[name], mangle(inputs[name]), cut);
    const response = await fetch(rig.url + path, { ...init, headers: { authorization: `Bearer ${rig.token}` } });
    const { error } = await response.json();
    expect(response.status, error?.message).toBeLessThan(500);
    expect(response.status).toBe(error ? ERROR_CODES[error.code][0] : 200);
  };
  const cuts = fc.option(fc.nat(200), { freq: 2, nil: undefined });
  const property = fc.asyncProperty(fc.constantFrom(...Object.keys(inputs)), manglings, cuts, isAnswered);
  await fc.assert(property, { seed: 7, numRuns: 1000 });

  expect(await session.state()).toMatchObject({ pid, tasks: [{ id: tasks[0].id }] });
  expect((await session.ask('again')).text).toBe('ECHO again');
});
