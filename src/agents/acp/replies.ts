import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { AGENT_METHODS, type ContentBlock, type PromptRequest } from '@agentclientprotocol/sdk';
import type { EventOf } from '../../protocol/events.ts';
import type { TurnError } from '../../protocol/turns.ts';
import type { Prompt } from '../adapter.ts';
import type { JsonRpc } from '../json-rpc.ts';
import { endTurn, openTurn } from '../turns.ts';
import { promptResultSchema } from './frames.ts';
import type { AcpLink } from './memory.ts';
import { withdrawRequests } from './permissions.ts';

export const PROMPT_ID = 'prompt:';

const CUT_SHORT = new Map([
  ['max_tokens', 'The reply reached the limit on tokens.'],
  ['max_turn_requests', 'The agent reached its limit of model requests for one turn.'],
  ['refusal', 'The model refused to go on.'],
]);

const IMAGE = /^image\/(png|jpeg|gif|webp)$/;

function post(link: AcpLink, rpc: JsonRpc, prompt: ContentBlock[]): void {
  link.memory.reply = { reasons: [] };
  const params: PromptRequest = { sessionId: link.memory.sessionId, prompt };
  rpc.post(PROMPT_ID + randomUUID(), AGENT_METHODS.session_prompt, params);
}

/** The protocol has no receipt for a prompt, so a message counts as taken once it is certain to be written. */
export function startReply(link: AcpLink, rpc: JsonRpc, { messageId, text, attachments }: Prompt): void {
  // Gemini CLI drops an inline image that comes beside a link, but reads one that is linked too.
  const inline = link.memory.takesImages && attachments.every(({ mediaType }) => IMAGE.test(mediaType));
  const files = attachments.map(
    ({ name, mediaType: mimeType, path }): ContentBlock =>
      inline
        ? { type: 'image', mimeType, data: readFileSync(path, 'base64') }
        : { type: 'resource_link', name, mimeType, uri: pathToFileURL(path).href },
  );
  closeTurn(link, { status: 'completed' });
  post(link, rpc, text ? [{ type: 'text', text }, ...files] : files);
  link.memory.prompted = true;
  // Not sooner: an agent may be unable to resume a conversation in which nothing was said.
  link.emit({ type: 'conversation.changed', conversation: link.memory.sessionId });
  openTurn(link, 'user');
  link.taken(messageId);
}

export function cancelReply(link: AcpLink, rpc: JsonRpc): void {
  const { reply, sessionId } = link.memory;
  link.post({ jsonrpc: '2.0', method: AGENT_METHODS.session_cancel, params: { sessionId } });
  withdrawRequests(link, rpc, 'The reply was interrupted.');
  if (reply) reply.cancelled = true;
  else closeTurn(link, { status: 'interrupted' });
}

export function endReply(link: AcpLink, rpc: JsonRpc, result: unknown, error?: TurnError): void {
  const { reply } = link.memory;
  if (!reply) return;
  link.memory.reply = null;
  const { stopReason = '', usage } = promptResultSchema.parse(result);
  if (usage) link.emit({ type: 'usage.reported', spent: { ...usage, costUsd: 0 } });
  const warning = CUT_SHORT.get(stopReason);
  if (warning) link.emit({ type: 'notice', kind: 'warning', text: warning });

  if (reply.cancelled || stopReason === 'cancelled') closeTurn(link, { status: 'interrupted' });
  else if (error) closeTurn(link, { status: 'failed', error });
  else if (reply.reasons.length === 0) closeTurn(link, { status: 'completed' });
  else post(link, rpc, [{ type: 'text', text: `I denied that, because: ${reply.reasons.join('\n')}` }]);
}

export function closeTurn(link: AcpLink, end: Pick<EventOf<'turn.ended'>, 'status' | 'error'>): void {
  link.memory.tools = {};
  link.memory.paragraph = null;
  endTurn(link, end);
}
