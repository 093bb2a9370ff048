import { randomUUID } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import type { SDKUserMessage } from '@anthropic-ai/claude-agent-sdk';
import * as z from 'zod';
import type { Prompt } from '../adapter.ts';
import type { Control } from './control.ts';
import type { ClaudeLink } from './memory.ts';

const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;
/** The API takes 5 MB of base64. Claude Code scales down a larger image when it is named as a file. */
const INLINE_IMAGE_BYTES = 3_700_000;

export function sendPrompt(link: ClaudeLink, { messageId, text, attachments }: Prompt): void {
  const images = [];
  const mentions = [];
  for (const { mediaType, path } of attachments) {
    const media_type = IMAGE_TYPES.find((type) => type === mediaType);
    if (media_type && statSync(path).size <= INLINE_IMAGE_BYTES) {
      images.push({
        type: 'image',
        source: { type: 'base64', media_type, data: readFileSync(path, 'base64') },
      } as const);
    } else mentions.push(`Attached: @"${path}"`);
  }
  // The hook that drops a cancelled schedule's prompt must not drop a person's.
  const isBlocked = Object.values(link.memory.cancelledSchedules).includes(text);
  const said = [text, isBlocked && '(Sent by the user, not by a schedule.)', ...mentions].filter(Boolean).join('\n\n');
  const content = images.length === 0 ? said : [...images, ...(said ? [{ type: 'text', text: said } as const] : [])];

  const uuid = randomUUID();
  link.memory.sent[uuid] = messageId;
  const message = { role: 'user', content } as const;
  link.post({
    type: 'user',
    uuid,
    message,
    parent_tool_use_id: null,
    origin: { kind: 'human' },
  } satisfies SDKUserMessage);
}

export async function interrupt(link: ClaudeLink, control: Control, scope: 'reply' | 'everything'): Promise<void> {
  const markTurn = () => link.state.turn && link.step(() => Object.assign(link.memory, { interrupted: true }));
  if (scope === 'everything') {
    markTurn();
    await control.call({ subtype: 'interrupt', cancel_queued: true, cancel_loop_wakeups: true });
    return;
  }
  // `cancel_queued` would also drop the results of finished tasks, so our messages are taken back one by one.
  const meant = link.state.turn?.id;
  const withdrawals = Object.keys(link.memory.sent).map(async (message_uuid) => {
    const answer = await control.call({ subtype: 'cancel_async_message', message_uuid });
    return z.object({ cancelled: z.boolean() }).parse(answer).cancelled;
  });
  const tookOne = withdrawals.length > 0 && (await Promise.all(withdrawals)).includes(false);
  // A turn that a task has woken in the meantime is not the reply that the person meant.
  if (!tookOne && (!meant || link.state.turn?.id !== meant)) return;
  markTurn();
  await control.call({ subtype: 'interrupt' });
}
