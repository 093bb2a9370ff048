import type { Adapter, Environment, History, PastEvent } from '../../agents/adapter.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { environmentOf } from '../agent/environment.ts';
import type { Journal } from '../session/journal.ts';
import type { LiveSession } from '../session/live-session.ts';

/** `what` completes the sentence "This agent cannot…". */
export function historyOf({ name, history }: Adapter, what: string): History {
  if (history) return history;
  throw new HoldfastError('unsupported', `${name} cannot ${what}.`);
}

/** The environment says where an agent keeps its conversations. */
export const historyEnvironment = (session: LiveSession): Environment => ({
  ...environmentOf(session),
  ...session.settings.env,
});

/** Adds whole turns that took place elsewhere. They are no news, so the session is not left unread. */
export function replay(journal: Journal, events: PastEvent[]): void {
  const { unread } = journal.state;
  journal.step(() => {
    for (const { at, ...event } of events) {
      if (event.type === 'message.taken') {
        const message = { id: event.messageId, preview: '', attachments: [], state: 'sent' as const };
        journal.emit({ type: 'message.stored', message }, at);
      }
      journal.emit(event, at);
    }
    if (journal.state.unread !== unread) journal.emit({ type: 'session.updated', change: { unread } });
  });
}
