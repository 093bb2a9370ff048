import { HoldfastError } from '../../protocol/errors.ts';
import { api } from '../connection/api.ts';
import { currentSession, sessions, subscribeToEvents } from '../connection/sessions.ts';
import { titleOf } from '../session/labels.ts';
import { createSavedStore, useStore } from '../ui/store.ts';
import { toastError } from '../ui/toast.tsx';
import { type Draft, draftOf, EMPTY_DRAFT, isEmpty } from './drafts.ts';

interface Send {
  id: string;
  sessionId: string;
  draft: Draft;
}

/** Sends that have no answer yet. If their tab goes first, the next one to load gets them back as drafts. */
const unanswered = createSavedStore<Send[]>('sends', []);
const sentFromHere = new Set<string>();

const isUnanswered = (id: string) => unanswered.get().some((send) => send.id === id);

function settle(id: string) {
  sentFromHere.delete(id);
  if (isUnanswered(id)) unanswered.set(unanswered.get().filter((send) => send.id !== id));
}

/** What this tab is sending. That takes seconds when an agent has to start first. */
export const useSends = (sessionId: string): Send[] =>
  useStore(unanswered).filter((send) => send.sessionId === sessionId && sentFromHere.has(send.id));

/** One tab at a time looks after a send. Over plain HTTP to another machine there are no locks. */
const lookAfter = (id: string, work: () => Promise<void>) =>
  isSecureContext ? navigator.locks.request(`holdfast.send.${id}`, work) : work();

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
function newId(): string {
  const digit = () => ((crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) % 16).toString(16);
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replaceAll('x', digit);
}

/** What was typed meanwhile is kept, after it. */
function giveBack({ id, sessionId, draft: { text, attachments } }: Send, { message, delivery }: HoldfastError) {
  const failure = { message, mayHaveArrived: delivery !== 'not_sent' };
  const draft = draftOf(sessionId);
  const newer = draft.get();
  draft.set(
    isEmpty(newer)
      ? { text, attachments, failure, sendId: failure.mayHaveArrived ? id : undefined }
      : { text: `${text}\n\n${newer.text}`, attachments: [...attachments, ...newer.attachments], failure },
  );
  const session = sessions.get().get(sessionId);
  if (session && session !== currentSession()) {
    toastError(`Your message to “${titleOf(session)}” is back in its draft. ${message}`);
  }
}

async function hasArrived(sessionId: string, messageId: string): Promise<boolean> {
  const address = { sessionId, messageId };
  const wasTaken = async () => (await api.listTurns(address)).turns.length > 0;
  return api.getMessage(address).then(() => true, wasTaken);
}

/** Empties a draft that came back from a send, if that send turns out to have arrived. */
export async function dropDraftIfArrived(sessionId: string): Promise<void> {
  const draft = draftOf(sessionId);
  const { sendId } = draft.get();
  if (sendId && (await hasArrived(sessionId, sendId)) && draft.get().sendId === sendId) draft.set(EMPTY_DRAFT);
}

export function recoverUnansweredSends(): void {
  for (const send of unanswered.get()) {
    void lookAfter(send.id, async () => {
      const arrived = await hasArrived(send.sessionId, send.id).catch(() => false);
      const cutOff = new HoldfastError('unreachable', 'The page was closed while it was being sent.');
      if (!arrived && isUnanswered(send.id)) giveBack(send, cutOff);
      settle(send.id);
    });
  }
}

/** Empties the draft at once, so that a person can type on. A send that fails goes back into it. */
export function sendDraft(sessionId: string, delivery?: 'queue' | 'steer'): void {
  const draft = draftOf(sessionId).get();
  const { text, attachments, sendId: id = newId() } = draft;
  const send = { id, sessionId, draft };
  sentFromHere.add(id);
  unanswered.set([...unanswered.get(), send]);
  draftOf(sessionId).set(EMPTY_DRAFT);
  // The stream may tell of the message before the answer comes, or in its place.
  const unsubscribe = subscribeToEvents(sessionId, (events) => {
    if (events.some((event) => event.type === 'message.stored' && event.message.id === id)) settle(id);
  });
  void lookAfter(id, async () => {
    await api.sendMessage({ sessionId, id, text, attachments, delivery }).catch((error) => {
      if (sentFromHere.has(id)) giveBack(send, HoldfastError.from(error));
    });
    unsubscribe();
    settle(id);
  });
}
