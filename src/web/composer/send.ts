import { HoldfastError } from '../../protocol/errors.ts';
import { api } from '../connection/api.ts';
import { createSavedStore } from '../ui/store.ts';
import { type Draft, draftOf, EMPTY_DRAFT, isEmpty } from './drafts.ts';

/** Sends that have no answer yet, by id. If their tab goes first, the next one to load gets them back as drafts. */
const unanswered = createSavedStore<Record<string, { sessionId: string; draft: Draft }>>('unanswered', {});

function settle(id: string) {
  unanswered.set(Object.fromEntries(Object.entries(unanswered.get()).filter(([other]) => other !== id)));
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
export function newId(): string {
  const digit = () => ((crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) % 16).toString(16);
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replaceAll('x', digit);
}

/** What was typed meanwhile is kept, after it. */
function giveBack(sessionId: string, unsent: Draft) {
  const draft = draftOf(sessionId);
  const newer = draft.get();
  if (isEmpty(newer)) return draft.set(unsent);
  draft.set({ text: `${unsent.text}\n\n${newer.text}`, attachments: [...unsent.attachments, ...newer.attachments] });
}

async function hasArrived(sessionId: string, messageId: string): Promise<boolean> {
  const address = { sessionId, messageId };
  const wasTaken = async () => (await api.listTurns(address)).turns.length > 0;
  return api
    .getMessage(address)
    .then(() => true, wasTaken)
    .catch(() => false);
}

export async function recoverUnansweredSends(): Promise<void> {
  for (const [id, { sessionId, draft }] of Object.entries(unanswered.get())) {
    const arrived = await hasArrived(sessionId, id);
    if (!arrived && id in unanswered.get()) giveBack(sessionId, { ...draft, sendId: id });
    settle(id);
  }
}

/** Empties the draft at once, so that a person can type on. A send that fails goes back into it. */
export async function sendDraft(sessionId: string, delivery: 'queue' | 'steer'): Promise<void> {
  const draft = draftOf(sessionId).get();
  const { text, attachments, sendId: id = newId() } = draft;
  unanswered.set({ ...unanswered.get(), [id]: { sessionId, draft } });
  draftOf(sessionId).set(EMPTY_DRAFT);
  try {
    await api.sendMessage({ sessionId, id, text, attachments, delivery });
  } catch (cause) {
    const error = HoldfastError.from(cause);
    giveBack(sessionId, { text, attachments, sendId: error.delivery === 'not_sent' ? undefined : id });
    throw error;
  } finally {
    settle(id);
  }
}
