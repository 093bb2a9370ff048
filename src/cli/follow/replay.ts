import type { Session } from '../../protocol/session.ts';
import type { Target } from '../naming.ts';
import { follow } from './follow.ts';

/** Tells the latest page of a session's log, and goes on live. */
export async function replay(target: Target, isOver: (session: Session) => boolean): Promise<Session> {
  const { events } = await target.api.getLog({ sessionId: target.sessionId, before: target.session.lastEventId + 1 });
  return follow(target, { history: events, isOver });
}
