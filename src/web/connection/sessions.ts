import { useSyncExternalStore } from 'react';
import type { SessionEvent } from '../../protocol/events.ts';
import type { Session } from '../../protocol/session.ts';
import { advance } from '../../protocol/status.ts';
import type { Host, Update } from '../../protocol/updates.ts';
import { createStore, useStore } from '../ui/store.ts';
import { api } from './api.ts';
import { address, currentSessionId } from './router.ts';

type EventListener = (events: SessionEvent[], after: number) => void;

/** Exact to the last event. */
const latest = new Map<string, Session>();
const eventListeners = new Map<string, Set<EventListener>>();

/** What components draw. A session keeps its identity while only text streams, so its `lastEventId` may lag. */
export const sessions = createStore<ReadonlyMap<string, Session>>(new Map());
export const hosts = createStore<Host[]>([]);
/** Why the server cannot store anything. */
export const storageProblem = createStore<string | null>(null);

export const useSession = (id: string): Session | undefined =>
  useSyncExternalStore(sessions.subscribe, () => sessions.get().get(id));

/** The session that the page shows. */
export const currentSession = (): Session | undefined => sessions.get().get(currentSessionId() ?? '');

let lastShownId = currentSessionId();
address.subscribe(() => {
  lastShownId = currentSessionId() ?? lastShownId;
});

export const lastShownSession = (): Session | undefined => sessions.get().get(lastShownId ?? '');

/** Whether the machine that a session runs on is out of reach, so that what the page knows of it may be old. */
export const useIsOffline = ({ host }: Session): boolean =>
  useStore(hosts).some(({ name, state }) => name === host && state !== 'online');

/**
 * Calls `listener` with each batch of a session's live events, and the id of the event before them. Batches can overlap
 * or leave a gap: a listener that holds less than `after` fetches the rest from the log. After a reconnection it gets
 * an empty batch, with the session's last id.
 */
export function subscribeToEvents(sessionId: string, listener: EventListener): () => void {
  const listeners = eventListeners.get(sessionId) ?? new Set();
  eventListeners.set(sessionId, listeners.add(listener));
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) eventListeners.delete(sessionId);
  };
}

/** Takes a session from a call's answer, unless the stream is already further on. */
export function addSession(session: Session): void {
  if (session.lastEventId > (latest.get(session.id)?.lastEventId ?? -1)) keep(session);
}

export function applyUpdate(update: Update): void {
  switch (update.type) {
    case 'snapshot':
      replaceAll(update.sessions);
      hosts.set(update.hosts);
      storageProblem.set(update.problem);
      break;
    case 'session':
      addSession(update.session);
      announce(update.session.id, [], update.session.lastEventId);
      break;
    case 'session.deleted':
      latest.delete(update.sessionId);
      sessions.set(new Map([...sessions.get()].filter(([id]) => id !== update.sessionId)));
      break;
    case 'events': {
      const session = latest.get(update.sessionId);
      if (session && update.after <= session.lastEventId) keep(advance(session, update.events));
      else api.getSession({ sessionId: update.sessionId }).then(addSession, () => {});
      announce(update.sessionId, update.events, update.after);
      break;
    }
    case 'hosts':
      hosts.set(update.hosts);
      break;
    case 'problem':
      storageProblem.set(update.problem);
  }
}

function keep(session: Session) {
  const last = latest.get(session.id);
  latest.set(session.id, session);
  const fields = Object.keys(session) as (keyof Session)[];
  const looksSame = last && fields.every((field) => field === 'lastEventId' || last[field] === session[field]);
  if (!looksSame) sessions.set(new Map(sessions.get()).set(session.id, session));
}

function replaceAll(all: Session[]) {
  const [exact, shown] = [new Map(latest), new Map<string, Session>()];
  latest.clear();
  for (const next of all) {
    const known = exact.get(next.id);
    const isNews = !known || known.lastEventId < next.lastEventId || known.host !== next.host;
    latest.set(next.id, isNews ? next : known);
    shown.set(next.id, isNews ? next : (sessions.get().get(next.id) ?? next));
  }
  sessions.set(shown);
  for (const { id, lastEventId } of all) announce(id, [], lastEventId);
}

function announce(sessionId: string, events: SessionEvent[], after: number) {
  for (const listener of eventListeners.get(sessionId) ?? []) listener(events, after);
}
