import { useSyncExternalStore } from 'react';
import { formatDuration } from './format.ts';

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function tick() {
  if (!document.hidden) for (const listener of listeners) listener();
}

/** One timer serves every clock on the page, and only while there is one. */
function subscribe(listener: () => void) {
  if (listeners.size === 0) timer = setInterval(tick, 1000);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

/** The time since a moment, ticking. */
export function Elapsed({ since }: { since: number }) {
  return useSyncExternalStore(subscribe, () => formatDuration(Date.now() - since));
}
