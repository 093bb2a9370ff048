import { useEffect, useState } from 'react';
import type { SessionEvent } from '../../protocol/events.ts';
import type { Session } from '../../protocol/session.ts';
import { api } from '../connection/api.ts';
import { subscribeToEvents } from '../connection/sessions.ts';
import { useQuery } from '../ui/useQuery.ts';

/** The pause between one look at the folder and the next, while the agent keeps working. */
const PAUSE_MS = 600;

const MAY_CHANGE_FILES = new Set<SessionEvent['type']>(['tool.ended', 'turn.ended', 'task.ended', 'notice']);

/** Looks again after the agent has done something, and when a person comes back from another window. */
export function useChanges({ id: sessionId, settings }: Session) {
  const [looks, setLooks] = useState(0);
  const [isStale, setStale] = useState(false);
  const query = useQuery((signal) => api.getChanges({ sessionId }, { signal }), [sessionId, settings.cwd, looks]);

  useEffect(() => {
    const markStale = () => setStale(true);
    addEventListener('focus', markStale);
    const unsubscribe = subscribeToEvents(sessionId, (events) => {
      const mayHaveMissedSome = events.length === 0;
      if (mayHaveMissedSome || events.some(({ type }) => MAY_CHANGE_FILES.has(type))) markStale();
    });
    return () => {
      removeEventListener('focus', markStale);
      unsubscribe();
    };
  }, [sessionId]);

  useEffect(() => {
    if (!isStale || query.loading) return;
    const timer = setTimeout(() => {
      setStale(false);
      setLooks((count) => count + 1);
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [isStale, query.loading]);

  return { ...query, refresh: () => setLooks(looks + 1) };
}
