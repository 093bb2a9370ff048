import { randomUUID } from 'node:crypto';
import type { Input } from '../../protocol/api.ts';
import { HoldfastError, messageOf } from '../../protocol/errors.ts';
import { byId } from '../../protocol/fold.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { WaitingMessage } from '../../protocol/messages.ts';
import type { SessionState } from '../../protocol/session.ts';
import { hideSecrets } from '../../protocol/settings-patch.ts';
import { isReplying } from '../../protocol/status.ts';
import { adoptEnvironment } from '../agent/environment.ts';
import { takeBack } from '../history/terminal.ts';
import { applyPending, plan } from '../settings/settings-commands.ts';
import { putInForce } from '../settings/switching.ts';
import { isStorageFailure } from '../storage.ts';
import { attachmentPath, shareAttachments } from './attachments.ts';
import type { MessageContent } from './journal.ts';
import type { LiveSession } from './live-session.ts';
import { titleFrom } from './titles.ts';

export const nextInQueue = ({ messages }: SessionState): WaitingMessage | undefined =>
  messages.find(({ state, sendAt = 0 }) => state === 'queued' && sendAt <= Date.now());

/** Resolves once the message is stored and, unless it has to queue, with the agent. If it throws, nothing was stored. */
export function sendMessage(session: LiveSession, input: Input<'sendMessage'>): Promise<string> {
  const { text, settings, attachments = [], sendAt } = input;
  const id = input.id?.toLowerCase() ?? randomUUID();
  const content = { text, attachments, settings };
  const { interruptions } = session;
  return session.inOrder(async () => {
    if (session.journal.store.hasMessage(id)) return id;
    checkContent(session, content);
    if (session.state.messages.length >= LIMITS.queuedMessages) {
      throw new HoldfastError('queue_full', `${LIMITS.queuedMessages} messages already wait in this session.`);
    }
    adoptEnvironment(session, input.environment);

    const steers = input.delivery === 'steer' && session.adapter.capabilities.steer;
    const mustQueue = () => !steers && (isReplying(session.state) || !!nextInQueue(session.state));
    const store = (state: 'queued' | 'held') => storeMessage(session, id, content, { state, sendAt });
    const wasInterrupted = () => session.interruptions !== interruptions;
    if (sendAt !== undefined || mustQueue()) {
      plan(session, settings);
      store(wasInterrupted() ? 'held' : 'queued');
      return id;
    }
    await withSettingsOf(session, content, () => {
      // While the settings were switched, the agent may have begun a turn, or a person may have pressed Stop.
      const goesNow = !wasInterrupted() && !mustQueue();
      store(wasInterrupted() ? 'held' : 'queued');
      if (goesNow) prompt(session, id, content);
    });
    return id;
  });
}

/** Call it in the session's lane. A message that cannot go is held, with the reason. */
export async function sendNextInQueue(session: LiveSession): Promise<void> {
  const goesNext = () => (isReplying(session.state) ? undefined : nextInQueue(session.state)?.id);
  const messageId = goesNext();
  if (!messageId) return;
  try {
    await withSettingsOf(session, contentOf(session, messageId), () => {
      if (goesNext() === messageId) prompt(session, messageId, contentOf(session, messageId));
    });
  } catch (error) {
    if (session.ended.aborted || isStorageFailure(error)) throw error;
    session.journal.emit({ type: 'message.held', messageId, reason: messageOf(error) });
  }
}

export function sendMessageNow(session: LiveSession, messageId: string): Promise<void> {
  const { interruptions } = session;
  return session.inOrder(async () => {
    unsent(session, messageId);
    await withSettingsOf(session, contentOf(session, messageId), () => {
      if (session.interruptions !== interruptions) return;
      const message = unsent(session, messageId);
      if (session.adapter.capabilities.steer || !isReplying(session.state)) {
        prompt(session, messageId, contentOf(session, messageId));
      } else {
        storeMessage(session, message.id, contentOf(session, messageId), { state: 'queued' });
      }
    });
  });
}

export function editMessage(session: LiveSession, messageId: string, text: string): void {
  const { state, sendAt, reason } = unsent(session, messageId);
  const content = { ...contentOf(session, messageId), text };
  checkContent(session, content);
  storeMessage(session, messageId, content, { state, sendAt, reason });
}

export function removeMessage(session: LiveSession, messageId: string): void {
  unsent(session, messageId);
  session.journal.emit({ type: 'message.removed', messageId });
}

export function contentOf({ journal }: LiveSession, messageId: string): MessageContent {
  const content = journal.waitingMessage(messageId);
  if (content) return content;
  throw new HoldfastError('not_found', `No message ${messageId} waits in this session.`);
}

function unsent({ state, journal }: LiveSession, messageId: string): WaitingMessage {
  const message = byId(state.messages, messageId);
  if (message && message.state !== 'sent') return message;
  if (journal.store.hasMessage(messageId))
    throw new HoldfastError('conflict', 'That message was already sent or removed.');
  throw new HoldfastError('not_found', `This session has no message ${messageId}.`);
}

function checkContent(session: LiveSession, { text, attachments }: MessageContent): void {
  if (Buffer.byteLength(text) > LIMITS.messageBytes) {
    throw new HoldfastError(
      'too_large',
      `A message may be ${LIMITS.messageBytes / 2 ** 20} MiB at most. Attach a file instead.`,
    );
  }
  if (!/\S/.test(text) && attachments.length === 0)
    throw new HoldfastError('invalid_request', 'text: must not be empty');
  for (const { id } of attachments) attachmentPath(session, id);
}

async function withSettingsOf(session: LiveSession, { settings }: MessageContent, then: () => void): Promise<void> {
  await takeBack(session);
  await applyPending(session);
  const change = plan(session, settings);
  const { spendingLimit = Number.POSITIVE_INFINITY } = change.next;
  if (session.state.usage.costUsd >= spendingLimit) {
    throw new HoldfastError(
      'spending_limit',
      `This session has spent its limit of $${spendingLimit}. Raise the limit to go on.`,
    );
  }
  await putInForce(session, change, then);
}

function storeMessage(
  { journal }: LiveSession,
  id: string,
  content: MessageContent,
  standing: Pick<WaitingMessage, 'state' | 'sendAt' | 'reason'>,
): void {
  const { text, attachments, settings } = content;
  const preview = text.slice(0, LIMITS.messagePreview);
  const message = { id, preview, attachments, settings: settings && hideSecrets(settings), ...standing };
  journal.step(() => {
    journal.keepMessage(id, content);
    journal.emit({ type: 'message.stored', message });
    if (journal.state.title) return;
    journal.emit({ type: 'session.updated', change: { title: titleFrom(preview) || (attachments[0]?.name ?? '') } });
  });
}

function prompt(session: LiveSession, messageId: string, { text, attachments }: MessageContent): void {
  const { process, journal, adapter } = session;
  if (!process) throw new HoldfastError('agent_failed', `${adapter.name} exited before the message could be sent.`);
  journal.emit({ type: 'message.sent', messageId });
  process.driver.prompt({ messageId, text, attachments: shareAttachments(session, attachments) });
}
