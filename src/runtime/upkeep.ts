import type { SessionEvent } from '../protocol/events.ts';
import { noteOrigin } from './history/origins.ts';
import type { LiveSession } from './session/live-session.ts';

/** Lets whoever waits for a turn's end hear of it first. */
const INDEX_DELAY_MS = 500;

/** Keeps what search and the list of changes depend on in step with a session's log. */
export function keepUp(session: LiveSession, events: SessionEvent[]): void {
  const { store, onError } = session.context;
  if (events.some((event) => event.type === 'settings.changed' && event.change.cwd)) void noteOrigin(session);
  if (events.some(({ type }) => type === 'turn.ended')) {
    setTimeout(() => store.index.catchUp().catch(onError), INDEX_DELAY_MS).unref();
  }
}
