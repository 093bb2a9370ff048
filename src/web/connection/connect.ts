import { HoldfastError } from '../../protocol/errors.ts';
import type { Session } from '../../protocol/session.ts';
import type { Update } from '../../protocol/updates.ts';
import { createStore, useStore } from '../ui/store.ts';
import { createApi } from './api.ts';
import { contendForLead } from './leader.ts';
import { applyUpdate, useIsOffline } from './sessions.ts';
import { signInFromLink, token, WRONG_TOKEN } from './token.ts';

type Connection =
  | { state: 'opening' | 'live' | 'reconnecting' }
  /** `reason` is absent when the page has no token to offer. */
  | { state: 'refused'; reason?: string };

type News = { update: Update } | { connection: Connection } | { leaderHidden: true };

const RETRY_MS = 2000;
const LIVE: Connection = { state: 'live' };

export const connection = createStore<Connection>({ state: 'opening' });

/**
 * A browser allows six connections to a server, so one tab reads the stream and passes it on to the others. That is
 * the tab that a person last looked at: a browser may freeze any other.
 */
const otherTabs = new BroadcastChannel('holdfast.stream');
const leadership = contendForLead(lead);
let leading: AbortSignal | undefined;

/** Whether both the server and the session's machine can be heard. */
export function useIsReachable(session: Session): boolean {
  const [{ state }, isOffline] = [useStore(connection), useIsOffline(session)];
  return state === 'live' && !isOffline;
}

export const isLeader = (): boolean => leading?.aborted === false;

function tellOtherTabs(news: News) {
  if (isSecureContext) otherTabs.postMessage(news);
}

async function lead(signal: AbortSignal) {
  leading = signal;
  const share = (news: News) => {
    if (signal.aborted) return;
    tellOtherTabs(news);
    take(news);
  };
  if (!token.get()) return share({ connection: { state: 'refused' } });
  if (document.hidden) tellOtherTabs({ leaderHidden: true });

  const onConnection = (connected: boolean) => connected || share({ connection: { state: 'reconnecting' } });
  while (!signal.aborted) {
    try {
      for await (const update of createApi({ onConnection }).updates({ signal })) share({ update });
    } catch (error) {
      const { code, message } = HoldfastError.from(error);
      const reason = code === 'unauthorized' ? WRONG_TOKEN : message;
      if (code === 'unauthorized' || code === 'forbidden') return share({ connection: { state: 'refused', reason } });
      onConnection(false);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** While the lead changes hands, news can come twice or late. Taking it again does no harm. */
function take(news: News) {
  if ('update' in news) {
    applyUpdate(news.update);
    if (news.update.type === 'snapshot' || connection.get().state === 'reconnecting') connection.set(LIVE);
  } else if ('connection' in news) {
    connection.set(news.connection);
    if (news.connection.state === 'refused') applyUpdate({ type: 'snapshot', sessions: [], hosts: [], problem: null });
  } else if (!document.hidden) leadership.seize();
}

export async function connect(): Promise<void> {
  await signInFromLink();
  otherTabs.onmessage = ({ data }: MessageEvent<News>) => take(data);
  token.subscribe(leadership.seize);
  addEventListener('hashchange', signInFromLink);
  addEventListener('focus', () => isLeader() || leadership.seize());
  document.addEventListener('visibilitychange', () => {
    // Even a leader connects anew when it is shown: a phone may have cut its link without a word.
    if (!document.hidden) leadership.seize();
    else if (isLeader()) tellOtherTabs({ leaderHidden: true });
  });
  document.addEventListener('freeze', leadership.resign);
  document.addEventListener('resume', leadership.seize);
  leadership.seize();
}
