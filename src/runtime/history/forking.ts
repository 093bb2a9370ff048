import type { PastEvent } from '../../agents/adapter.ts';
import type { Input } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import type { SessionEvent } from '../../protocol/events.ts';
import { copyAttachments } from '../session/attachments.ts';
import type { LiveSession } from '../session/live-session.ts';
import type { Sessions } from '../sessions.ts';
import { historyEnvironment, historyOf, replay } from './history.ts';
import { wholeLog } from './whole-log.ts';

interface BranchPoint {
  /** How many events come before it. */
  length: number;
  /** Null where the agent knows nothing: at the start, or after the user has cleared its context. */
  conversation: string | null;
  anchor?: string;
}

function lastBranchPoint(events: SessionEvent[]): BranchPoint {
  let point: BranchPoint = { length: 0, conversation: null };
  let conversation: string | null = null;
  for (const [place, event] of events.entries()) {
    if (event.type === 'conversation.changed') conversation = event.conversation;
    if (event.type !== 'turn.ended') continue;
    const isCleared = event.status === 'completed' && conversation !== point.conversation;
    if (event.anchor) point = { length: place + 1, conversation, anchor: event.anchor };
    else if (isCleared) point = { length: place + 1, conversation: null };
  }
  return point;
}

/** The log up to the last point at which the agent can cut its conversation, and what that point is. */
function cut(log: SessionEvent[], { turnId, at = 'after' }: Input<'forkSession'>) {
  const placeOf = (type: 'turn.started' | 'turn.ended') =>
    log.findIndex((event) => event.type === type && event.turnId === turnId);
  const [start, end] = [placeOf('turn.started'), placeOf('turn.ended')];
  if (start < 0) throw new HoldfastError('not_found', `This session has no turn ${turnId}.`);
  if (at === 'after' && end < 0)
    throw new HoldfastError('conflict', 'That turn is still running. Fork when it has ended.');
  const wanted = log.slice(0, at === 'after' ? end + 1 : start);
  const { length, ...point } = lastBranchPoint(wanted);
  return {
    ...point,
    events: wanted.slice(0, length),
    isShort: wanted.slice(length).some(({ type }) => type === 'turn.ended'),
  };
}

/** The starts of the tasks and requests that are still open at the end. They stay with the original. */
function stillOpen(events: SessionEvent[]): Set<SessionEvent> {
  const open = new Map<string, SessionEvent>();
  for (const event of events) {
    if (event.type === 'task.started') open.set(`task ${event.task.id}`, event);
    if (event.type === 'task.ended') open.delete(`task ${event.taskId}`);
    if (event.type === 'request.opened') open.set(`request ${event.request.id}`, event);
    if (event.type === 'request.closed') open.delete(`request ${event.requestId}`);
  }
  return new Set(open.values());
}

/** What a fork takes over: all that was said and done, and nothing that was spent or is still going on. */
function inherited(events: SessionEvent[], rename: (name: string) => string): PastEvent[] {
  const open = stillOpen(events);
  return events.flatMap((event): PastEvent | [] => {
    switch (event.type) {
      case 'conversation.changed':
        return { ...event, conversation: event.conversation && rename(event.conversation) };
      case 'turn.ended':
        return { ...event, anchor: event.anchor && rename(event.anchor) };
      case 'message.taken':
        // The agent's backups of files stay with the original, so there is nothing here to rewind to.
        return { ...event, anchor: undefined };
      case 'task.ended':
        return { ...event, wakes: false };
      case 'usage.reported':
        return { ...event, spent: undefined };
      case 'turn.started':
      case 'text.delta':
      case 'thinking.delta':
      case 'subagent.text':
      case 'tool.started':
      case 'tool.ended':
      case 'task.started':
      case 'task.updated':
      case 'request.opened':
      case 'request.closed':
      case 'notice':
        return open.has(event) ? [] : event;
      default:
        return [];
    }
  });
}

/** It only reads the original, whose process and work go on. */
export async function forkSession(
  sessions: Sessions,
  original: LiveSession,
  input: Input<'forkSession'>,
): Promise<LiveSession> {
  const { adapter } = original;
  const history = historyOf(adapter, 'fork a conversation');
  const { events, anchor, conversation, isShort } = cut(await wholeLog(original), input);
  const env = historyEnvironment(original);
  const names = new Map<string, string>();
  if (conversation) {
    const copy = await history.fork(conversation, anchor, env);
    const anchors = (await history.renamedAnchors?.(copy, env)) ?? {};
    for (const [name, renamed] of Object.entries({ ...anchors, [conversation]: copy })) names.set(name, renamed);
  }

  original.ended.throwIfAborted();
  const { title, worktree } = original.state;
  return sessions.create(adapter.id, original.settings, (fork) => {
    const { journal } = fork;
    fork.callerEnvironment = original.callerEnvironment;
    for (const name of ['environment', 'origins', 'offer'] as const)
      journal.records.set(name, original.journal.records.get(name));
    journal.emit({ type: 'session.updated', change: { title: `${title.replace(/ \(fork\)$/, '')} (fork)`, worktree } });
    replay(
      journal,
      inherited(events, (name) => names.get(name) ?? name),
    );
    if (!conversation) journal.emit({ type: 'conversation.changed', conversation: null });
    if (isShort) {
      const text = `${adapter.name} cannot branch at the turn that you chose, so this fork starts a little earlier.`;
      journal.emit({ type: 'notice', kind: 'warning', text });
    }
    copyAttachments(
      original,
      fork,
      events.flatMap((event) => (event.type === 'message.taken' ? event.attachments : [])),
    );
    for (const event of events) {
      if (event.type === 'task.ended' && original.outputs.has(event.taskId)) {
        fork.outputs.keep(event.taskId, original.outputs.read(event.taskId));
      }
    }
  });
}
