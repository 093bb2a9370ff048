import type { Attachment } from '../../protocol/messages.ts';
import { createSavedStore, type Store } from '../ui/store.ts';

export interface Draft {
  text: string;
  attachments: Attachment[];
  /** The id of a send whose fate is unknown. Sending the same draft under it again cannot deliver it twice. */
  sendId?: string;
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

export const focusComposer = (): void => document.getElementById(COMPOSER_ID)?.focus();

/** Adds a paragraph to what a person is writing, and puts the caret after it. */
export function insertIntoDraft(sessionId: string, text: string): void {
  const draft = draftOf(sessionId);
  const { text: written, attachments } = draft.get();
  draft.set({ text: written.trim() ? `${written.trimEnd()}\n\n${text}` : text, attachments });
  focusComposer();
}
