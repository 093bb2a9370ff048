import { fold } from '../../src/protocol/fold.ts';
import { Store } from '../../src/store/store.ts';

/** Adds events to a session while its server is down: a real agent would take hours over so long a history. */
export async function extendLog(rig, sessionId, events) {
  await rig.kill('SIGTERM');
  const store = new Store(rig.dataDir);
  const session = store.session(sessionId);
  let state = JSON.parse(session.record('state'));
  const last = session.log.lastId();
  const entries = events.map((body, index) => {
    const event = { id: last + index + 1, at: Date.now(), ...body };
    state = fold(state, event);
    return { event, state };
  });
  session.commit({ entries, records: new Map([['state', JSON.stringify(state)]]), messages: new Map() });
  store.close();
  await rig.start();
}

export const turns = (count) =>
  Array.from({ length: count }, (_, n) => [
    { type: 'turn.started', turnId: `t${n}`, cause: 'user' },
    { type: 'message.taken', messageId: `m${n}`, text: `Question ${n}.`, attachments: [] },
    { type: 'text.delta', text: `Answer ${n}. ${'And so on. '.repeat((n % 7) * 9)}` },
    { type: 'turn.ended', turnId: `t${n}`, status: 'completed' },
  ]).flat();
