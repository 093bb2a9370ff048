import { setImmediate as breathe } from 'node:timers/promises';
import type { SessionEvent } from '../../protocol/events.ts';
import type { LiveSession } from '../session/live-session.ts';
import { joinText } from '../session/reading.ts';

/** A session's log as it is now, with adjacent text joined. Other sessions go on between its pages. */
export async function wholeLog({ journal, ended }: LiveSession): Promise<SessionEvent[]> {
  const before = journal.lastEventId + 1;
  const pages: SessionEvent[][] = [];
  for (let after: number | null = 0; after !== null; await breathe()) {
    ended.throwIfAborted();
    const page = journal.store.log.page({ after, before });
    pages.push(joinText(page.events));
    after = page.next;
  }
  return joinText(pages.flat());
}
