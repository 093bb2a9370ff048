import type { SessionEvent } from './events.ts';
import { fold } from './fold.ts';
import type { WaitingMessage } from './messages.ts';
import type { Session, SessionState, SessionStatus } from './session.ts';
import type { Task } from './tasks.ts';

/** The tasks that live in the agent's process. Leftovers do not, so they hold neither it nor the status. */
export const agentTasks = (state: SessionState): Task[] => state.tasks.filter((task) => task.kind !== 'process');

/** A turn runs, or a message that the agent has been sent is about to start one. */
export const isReplying = (state: SessionState): boolean =>
  !!state.turn || state.messages.some((message) => message.state === 'sent');

/** Whether ending the agent's process would lose anything. */
export const hasWork = (state: SessionState): boolean =>
  isReplying(state) || state.requests.length > 0 || agentTasks(state).length > 0 || state.expecting?.kind === 'wake';

/** For a session that `hasWork`. */
export function describeWork(state: SessionState): string {
  const work = agentTasks(state).map(
    ({ kind, title, command }) => `${kind} "${title}"${command && command !== title ? ` (${command})` : ''}`,
  );
  if (isReplying(state)) work.push('the reply in progress');
  if (work.length === 0) work.push("a task's result that is on its way to the agent");
  return work.join('; ');
}

/** It is queued, and waits for no set time. */
export const goesNext = (message: WaitingMessage): boolean =>
  message.state === 'queued' && message.sendAt === undefined;

export function statusOf(state: SessionState): SessionStatus {
  if (state.requests.length > 0) return 'needs_input';
  if (isReplying(state) || state.messages.some(goesNext)) return 'working';
  return hasWork(state) ? 'background' : 'idle';
}

export const toSession = (state: SessionState, lastEventId: number): Session => ({
  ...state,
  status: statusOf(state),
  lastEventId,
});

/** Brings a client's copy of a session up to date. Events that it already includes are skipped. */
export function advance(session: Session, events: readonly SessionEvent[]): Session {
  const unseen = events.filter((event) => event.id > session.lastEventId);
  const last = unseen.at(-1);
  return last ? { ...session, ...toSession(unseen.reduce<SessionState>(fold, session), last.id) } : session;
}
