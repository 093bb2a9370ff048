import { HoldfastError } from '../../protocol/errors.ts';
import type { Update } from '../../protocol/updates.ts';
import { createStore } from '../ui/store.ts';
import { createApi } from './api.ts';
import { contendForLead } from './leader.ts';
import { applyUpdate } from './sessions.ts';
import { signInFromLink, token } from './token.ts';

type Connection =
  | { state: 'opening' | 'live' | 'reconnecting' }
  /** `reason` is absent when the page has no token to offer. */
  | { state: 'refused'; reason?: string };

type News = { update: Update } | { connection: Connection } | { leaderHidden: true };

export const connection = createStore<Connection>({ state: 'opening' });

/**
 * A browser allows six connections to a server, so one tab reads the stream and passes it on to the others. That is
 * the tab that a person last looked at: a browser may freeze any other.
 */
const otherTabs = new BroadcastChannel('holdfast.stream');
/** Rises with each new leader, so that the last words of an old one are dropped. */
let term = 0;
let leading: AbortSignal | undefined;
const leadership = contendForLead(readStream);

export const isLeader = (): boolean => leading?.aborted === false;

async function readStream(signal: AbortSignal) {
  leading = signal;
  term = Math.max(Date.now(), term + 1);
  const share = (news: News) => {
    if (signal.aborted) return;
    if (isSecureContext) otherTabs.postMessage({ term, news });
    take(news);
  };
  if (!token.get()) return share({ connection: { state: 'refused' } });
  const onConnection = (connected: boolean) => connected || share({ connection: { state: 'reconnecting' } });
  try {
    for await (const update of createApi({ onConnection }).updates({ signal })) share({ update });
  } catch (error) {
    share({ connection: { state: 'refused', reason: HoldfastError.from(error).message } });
  }
}

function take(news: News) {
  if ('update' in news) {
    applyUpdate(news.update);
    if (news.update.type === 'snapshot') connection.set({ state: 'live' });
  } else if ('connection' in news) connection.set(news.connection);
  else if (!document.hidden) leadership.seize();
}

export async function connect(): Promise<void> {
  const signIn = () => signInFromLink().catch(() => {});
  await signIn();
  otherTabs.onmessage = ({ data }: MessageEvent<{ term: number; news: News }>) => {
    if (isLeader() || data.term < term) return;
    term = data.term;
    take(data.news);
  };
  token.subscribe(leadership.seize);
  addEventListener('hashchange', signIn);
  addEventListener('focus', () => isLeader() || leadership.seize());
  document.addEventListener('visibilitychange', () => {
    // Even a leader connects anew when it is shown: a phone may have cut its link without a word.
    if (!document.hidden) leadership.seize();
    else if (isLeader()) otherTabs.postMessage({ term, news: { leaderHidden: true } });
  });
  document.addEventListener('freeze', leadership.resign);
  document.addEventListener('resume', leadership.seize);
  leadership.seize();
}
