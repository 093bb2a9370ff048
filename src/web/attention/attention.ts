import { useSyncExternalStore } from 'react';
import type { Session } from '../../protocol/session.ts';
import icon from '../app/icon.svg';
import { isLeader } from '../connection/connect.ts';
import { address, navigate, sessionPath } from '../connection/router.ts';
import { currentSession, sessions } from '../connection/sessions.ts';
import { titleOf } from '../session/labels.ts';
import { notificationsWanted } from '../settings/preferences.ts';
import { createStore } from '../ui/store.ts';
import { alertFor, wantsAttention } from './alerts.ts';
import badgedIcon from './badged-icon.svg';

const isWatched = (sessionId: string) => document.hasFocus() && currentSession()?.id === sessionId;

/** A reply that a person watches is unread for only an instant, which is not worth a badge. */
const counts = (session: Session) => wantsAttention(session) && !(session.status === 'idle' && isWatched(session.id));
const attentionCount = () => [...sessions.get().values()].filter(counts).length;

export const useAttentionCount = (): number => useSyncExternalStore(sessions.subscribe, attentionCount);

export const notificationPermission = createStore('Notification' in window ? Notification.permission : 'denied');

export async function turnOnNotifications(): Promise<void> {
  notificationsWanted.set(true);
  notificationPermission.set(await Notification.requestPermission());
}

function badgeTab() {
  const count = attentionCount();
  const session = currentSession();
  const title = `${count > 0 ? `(${count}) ` : ''}${session ? `${titleOf(session)} · ` : ''}Holdfast`;
  if (document.title === title) return;
  document.title = title;
  document.querySelector('link[rel=icon]')?.setAttribute('href', count > 0 ? badgedIcon : icon);
}

async function notify(before: Session, after: Session) {
  const isAllowed = notificationsWanted.get() && window.Notification?.permission === 'granted';
  if (isWatched(after.id) || !isAllowed || !isLeader()) return;
  const body = await alertFor(before, after);
  if (!body) return;
  try {
    const notification = new Notification(titleOf(after), { body, icon });
    notification.onclick = () => {
      window.focus();
      navigate(sessionPath(after.id));
      notification.close();
    };
  } catch {
    // Android lets only a service worker notify. The tab's badge still shows.
  }
}

/** Keeps the tab's title and icon current, and notifies from one tab however many are open. */
export function watchForAttention(): void {
  let known = sessions.get();
  sessions.subscribe(() => {
    for (const session of sessions.get().values()) {
      const before = known.get(session.id);
      if (before && before !== session) void notify(before, session);
    }
    known = sessions.get();
    badgeTab();
  });
  address.subscribe(badgeTab);
}
