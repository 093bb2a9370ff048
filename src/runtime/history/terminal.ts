// A conversation passes between a session and the agent's own terminal program. Only one may have it at a time.
import type { Adapter, PastEvent } from '../../agents/adapter.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { shellWord } from '../../protocol/format.ts';
import { hasWork } from '../../protocol/status.ts';
import { parkOrRefuse } from '../agent/pool.ts';
import type { LiveSession } from '../session/live-session.ts';
import type { RecordTypes } from '../session/records.ts';
import { historyEnvironment, historyOf } from './history.ts';

export const openElsewhere = ({ name }: Adapter, pid: number): HoldfastError =>
  new HoldfastError('conflict', `This conversation is open in another ${name} (pid ${pid}). Exit that one first.`);

function mark({ journal }: LiveSession, terminal: RecordTypes['terminal']): void {
  journal.step(() => journal.records.set('terminal', terminal));
}

/** Lets go of the conversation, and gives the command that takes it up. */
export function handOver(session: LiveSession): Promise<string> {
  return session.inOrder(async () => {
    const history = historyOf(session.adapter, 'continue a session in a terminal');
    const { conversation, settings } = session.state;
    if (!conversation)
      throw new HoldfastError('conflict', 'This session has no conversation yet. Send a message first.');
    await parkOrRefuse(session, 'A terminal cannot take over');
    mark(session, 'expected');
    return `cd ${shellWord(settings.cwd)} && ${history.terminalCommand(conversation).map(shellWord).join(' ')}`;
  });
}

async function assertSoleHolder(session: LiveSession): Promise<void> {
  const { adapter, state } = session;
  if (!state.conversation) return;
  const holder = await adapter.history?.holder?.(state.conversation, state.pid, historyEnvironment(session));
  if (holder === undefined) return;
  mark(session, 'expected');
  throw openElsewhere(adapter, holder);
}

/** True once for each time that another program has added to the conversation. */
function wasContinuedElsewhere(session: LiveSession): boolean {
  const { adapter, state, journal } = session;
  const end = state.conversation && adapter.history?.foreignEnd?.(state.conversation, historyEnvironment(session));
  if (!end || end === journal.records.get('foreignEnd')) return false;
  journal.step(() => journal.records.set('foreignEnd', end));
  return true;
}

/** Call before a message is sent. A process that ran while a terminal had the conversation has missed part of it. */
export async function takeBack(session: LiveSession): Promise<void> {
  if (session.process) {
    await assertSoleHolder(session);
    if (wasContinuedElsewhere(session)) mark(session, 'expected');
  }
  if (session.journal.records.get('terminal') !== 'expected') return;
  session.process?.catchUp();
  if (hasWork(session.state)) return;
  await session.process?.end('replaced');
  mark(session, 'used');
}

const anchorOf = (event: PastEvent) => ('anchor' in event ? event.anchor : undefined);

/** Call before a process is started. Gives the turns that a terminal has had since the last one here. */
export async function missedTurns(session: LiveSession): Promise<PastEvent[]> {
  await assertSoleHolder(session);
  const { adapter, journal, state } = session;
  if (wasContinuedElsewhere(session) && !journal.records.get('terminal')) mark(session, 'used');
  if (!state.conversation || !adapter.history || !journal.records.get('terminal') || hasWork(state)) return [];
  const past = await adapter.history.read(state.conversation, historyEnvironment(session)).catch((error) => {
    // The agent resumes without our help, and knows what to do about a conversation that is gone.
    session.context.onError(error);
    return [];
  });
  const known = new Set(journal.store.log.anchors());
  const lastKnown = past.findLastIndex((event) => known.has(anchorOf(event) ?? ''));
  const itsEnd = past.findIndex(({ type }, place) => place >= lastKnown && type === 'turn.ended');
  return lastKnown >= 0 && itsEnd >= 0 ? past.slice(itsEnd + 1) : [];
}
