import { randomUUID } from 'node:crypto';
import type { NewEvent } from '../../protocol/events.ts';
import type { PastEvent } from '../adapter.ts';
import type { CodexTurn, Item } from './items.ts';
import { isReport } from './report.ts';
import { toolCallOf, toolResultOf } from './tools.ts';
import { turnErrorOf } from './usage.ts';

const isSpeech = (item: Item) => item.type === 'agentMessage' || item.type === 'plan';

function eventsOf(item: Item, hasSpoken: boolean): NewEvent[] {
  if (isSpeech(item)) return [{ type: 'text.delta', text: hasSpoken ? `\n\n${item.text}` : item.text }];
  if (item.type === 'reasoning') return [{ type: 'thinking.delta', text: item.summary.join('\n\n') }];
  if (item.type === 'userMessage') {
    const parts = item.content.map(({ text }) => text ?? '[attachment]').filter((text) => !isReport(text));
    return parts.length > 0
      ? [{ type: 'message.taken', messageId: randomUUID(), text: parts.join('\n'), attachments: [] }]
      : [];
  }
  const tool = toolCallOf(item);
  return tool
    ? [
        { type: 'tool.started', tool },
        { type: 'tool.ended', toolId: tool.id, result: toolResultOf(item) },
      ]
    : [];
}

/** A stored turn as the events that it would have made. */
export function retell(turn: CodexTurn): PastEvent[] {
  const turnId = randomUUID();
  const [startedAt, endedAt] = [turn.startedAt, turn.completedAt].map((seconds) =>
    seconds ? seconds * 1000 : undefined,
  );
  const firstSpeech = turn.items.findIndex(isSpeech);
  const events = turn.items.flatMap((item, index) => eventsOf(item, index > firstSpeech));
  const cause = events.some(({ type }) => type === 'message.taken') ? 'user' : 'task';
  return [
    { type: 'turn.started', turnId, cause, at: startedAt },
    ...events.map((event) => ({ ...event, at: startedAt })),
    {
      type: 'turn.ended',
      turnId,
      status: turn.status,
      error: turnErrorOf(turn, []),
      anchor: turn.id,
      at: endedAt ?? startedAt,
    },
  ];
}
