import type { Attachment } from '../../protocol/messages.ts';
import { uncoverConversation } from '../app/panes.ts';
import { createSavedStore, type Store } from '../ui/store.ts';

export interface Draft {
  text: string;
  attachments: Attachment[];
  /** The id of a send whose fate is unknown. Sending the same draft under it again cannot deliver it twice. */
  sendId?: string;
  /** Why it came back from being sent. It stays until it is dismissed, or the draft is sent or emptied. */
  failure?: { message: string; mayHaveArrived: boolean };
}

export const isEmpty = ({ text, attachments }: Draft): boolean => !text.trim() && attachments.length === 0;

export const EMPTY_DRAFT: Draft = { text: '', attachments: [] };
export const COMPOSER_ID = 'composer';

const drafts = new Map<string, Store<Draft>>();

export function draftOf(sessionId: string): Store<Draft> {
  const draft = drafts.get(sessionId) ?? createSavedStore(`draft.${sessionId}`, EMPTY_DRAFT);
  drafts.set(sessionId, draft);
  return draft;
}

/** What has been edited is another message, so it does not keep `sendId`. */
export function editDraft(sessionId: string, change: Partial<Pick<Draft, 'text' | 'attachments'>>): void {
  const { text, attachments, failure } = { ...draftOf(sessionId).get(), ...change };
  draftOf(sessionId).set(text || attachments.length > 0 ? { text, attachments, failure } : EMPTY_DRAFT);
}

export function focusComposer(): void {
  uncoverConversation();
  document.getElementById(COMPOSER_ID)?.focus();
}

/** Adds a paragraph to what a person is writing, and puts the caret after it. */
export function insertIntoDraft(sessionId: string, text: string): void {
  const written = draftOf(sessionId).get().text.trimEnd();
  editDraft(sessionId, { text: written ? `${written}\n\n${text}` : text });
  focusComposer();
}
