import { useEffect, useMemo, useSyncExternalStore } from 'react';
import { api } from '../connection/api.ts';
import { subscribeToEvents } from '../connection/sessions.ts';
import { type LogView, LogWindow } from './log-window.ts';

/** Draws a change at once, and any that follow it within a frame together. A hidden tab has no frames, so it rests. */
function byFrame(draw: () => void): () => void {
  let isWaiting = false;
  return () => {
    if (isWaiting) return;
    isWaiting = true;
    draw();
    requestAnimationFrame(() => {
      isWaiting = false;
      draw();
    });
  };
}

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
  const subscribe = useMemo(() => (draw: () => void) => log.view.subscribe(byFrame(draw)), [log]);
  return [useSyncExternalStore(subscribe, log.view.get), log];
}
