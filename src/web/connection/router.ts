import { type MouseEvent, useMemo } from 'react';
import { createStore, useStore } from '../ui/store.ts';

type Route =
  | { view: 'new'; folder?: string; host?: string }
  | { view: 'work' }
  | { view: 'session'; sessionId: string; eventId?: number };

const here = () => location.pathname + location.search;
export const address = createStore(here());
addEventListener('popstate', () => address.set(here()));

export function navigate(to: string, { replace = false } = {}): void {
  if (to !== here()) history[replace ? 'replaceState' : 'pushState'](null, '', to);
  address.set(here());
}

/** With `eventId`, the transcript opens at that event. */
export const sessionPath = (sessionId: string, eventId?: number): string =>
  `/sessions/${encodeURIComponent(sessionId)}${eventId === undefined ? '' : `?event=${eventId}`}`;

function routeOf(path: string): Route {
  const { pathname, searchParams } = new URL(path, location.origin);
  const [, section, sessionId] = pathname.split('/');
  if (section === 'work') return { view: 'work' };
  if (section !== 'sessions' || !sessionId) {
    return {
      view: 'new',
      folder: searchParams.get('folder') ?? undefined,
      host: searchParams.get('host') ?? undefined,
    };
  }
  return { view: 'session', sessionId, eventId: Number(searchParams.get('event')) || undefined };
}

export function currentSessionId(): string | undefined {
  const route = routeOf(address.get());
  return route.view === 'session' ? route.sessionId : undefined;
}

export function useRoute(): Route {
  const path = useStore(address);
  return useMemo(() => routeOf(path), [path]);
}

/** Props for an `<a>` that stays in the page, unless a modifier key asks for a new tab. */
export const linkTo = (href: string) => ({
  href,
  onClick(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
  },
});
