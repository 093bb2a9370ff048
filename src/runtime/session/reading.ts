import type { Input, Output } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import type { SessionEvent } from '../../protocol/events.ts';
import { byId } from '../../protocol/fold.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Batch } from './journal.ts';
import type { LiveSession } from './live-session.ts';
import { decodeTail, readTail } from './task-output.ts';

/** Follows a session's log. Nothing is buffered for a slow reader: it catches up from the store. */
export async function* followEvents(
  session: LiveSession,
  after: number,
  signal?: AbortSignal,
): AsyncGenerator<SessionEvent[]> {
  const { journal, ended } = session;
  let waiting: ((batch?: Batch) => void) | undefined;
  const wake = () => waiting?.();
  const unsubscribe = journal.subscribe((batch) => waiting?.(batch));
  for (const stop of [signal, ended]) stop?.addEventListener('abort', wake);
  try {
    for (let seen = after; !signal?.aborted && !ended.aborted; ) {
      const events =
        seen < journal.lastEventId
          ? journal.store.log.page({ after: seen }).events
          : ((await new Promise<Batch | undefined>((resolve) => (waiting = resolve)))?.events ?? []);
      seen = events.at(-1)?.id ?? seen;
      if (events.length > 0) yield events;
    }
  } finally {
    unsubscribe();
    for (const stop of [signal, ended]) stop?.removeEventListener('abort', wake);
  }
}

export function readLog({ journal }: LiveSession, query: Input<'getLog'>): Output<'getLog'> {
  const { events, next } = journal.store.log.page(query);
  return { events: joinText(events), next };
}

/** Joins in place. Joined text has the id of its last part. */
export function joinText(events: SessionEvent[]): SessionEvent[] {
  const joined: SessionEvent[] = [];
  for (const event of events) {
    const last = joined.at(-1);
    if ((event.type === 'text.delta' || event.type === 'thinking.delta') && last?.type === event.type) {
      last.text += event.text;
      last.id = event.id;
    } else joined.push(event);
  }
  return joined;
}

export function readTaskOutput(session: LiveSession, taskId: string, after = 0): Output<'getTaskOutput'> {
  const { state, journal, outputs, process } = session;
  const live = byId(state.tasks, taskId);
  const task = live ?? journal.store.endedTask(taskId);
  if (!task) throw new HoldfastError('not_found', `This session has no task ${taskId}.`);
  if (task.kind === 'subagent') return subagentOutput(session, taskId, after);
  const file = live || !outputs.has(taskId) ? process?.driver.outputFile?.(taskId) : undefined;
  return decodeTail(file ? readTail(file, after) : outputs.read(taskId, after));
}

/** A subagent's output is what it said and did. Here `end` counts events, not bytes. */
function subagentOutput({ journal }: LiveSession, taskId: string, after: number): Output<'getTaskOutput'> {
  const { events } = journal.store.log.page(after > 0 ? { taskId, after } : { taskId });
  const parts = events.map((event) => {
    if (event.type === 'subagent.text') return event.text;
    return event.type === 'tool.started' ? `\n> ${event.tool.name}: ${event.tool.command ?? event.tool.title}\n` : '';
  });
  const bytes = Buffer.from(parts.join('')).subarray(-LIMITS.taskOutputBytes);
  return { text: decodeTail({ bytes, end: 0 }).text, end: events.at(-1)?.id ?? after };
}
