import { useEffect, useMemo } from 'react';
import { api } from '../connection/api.ts';
import { subscribeToEvents } from '../connection/sessions.ts';
import { useStore } from '../ui/store.ts';
import { type LogView, LogWindow } from './log-window.ts';

/** A session's log, or one subagent's part of it, kept up to date. */
export function useLog(
  sessionId: string,
  { taskId, focusEventId }: { taskId?: string; focusEventId?: number },
): [LogView, LogWindow] {
  const log = useMemo(
    () => new LogWindow((query) => api.getLog({ sessionId, taskId, ...query }), focusEventId),
    [sessionId, taskId, focusEventId],
  );
  useEffect(() => {
    void log.loadNewer();
    return subscribeToEvents(sessionId, (events, after) => log.receive(events, after));
  }, [log, sessionId]);
  return [useStore(log.view), log];
}
