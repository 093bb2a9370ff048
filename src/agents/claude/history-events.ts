import { randomUUID } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import type { TurnCause } from '../../protocol/turns.ts';
import type { PastEvent } from '../adapter.ts';
import { toolResultBlock } from './frames.ts';
import type { StoredMessage } from './history-worker.ts';
import { describeResult, describeTool } from './tools.ts';

const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('thinking'), thinking: z.string() }),
  z.object({ type: z.enum(['image', 'document']) }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) }),
  toolResultBlock,
]);
const bodySchema = z.object({ content: z.union([z.string(), z.array(z.unknown())]) });

type Block = z.infer<typeof blockSchema>;

function blocksOf({ message }: StoredMessage): Block[] {
  const content = bodySchema.safeParse(message).data?.content ?? [];
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return content.flatMap((block) => blockSchema.safeParse(block).data ?? []);
}

const inside = (tag: string, text: string) => new RegExp(`<${tag}>(.*?)</${tag}>`, 's').exec(text)?.[1] ?? '';

/** Claude Code stores a slash command, and a shell command typed after `!`, as markup. */
function asTyped(text: string): string {
  if (/^<command-(name|message)>/.test(text))
    return `${inside('command-name', text)} ${inside('command-args', text)}`.trim();
  return text.startsWith('<bash-input>') ? `!${inside('bash-input', text)}` : text;
}

const COMMAND_OUTPUT = /<\/?(local-command|bash)-std(out|err)>/g;

function wordsOf(block: Block): string[] {
  if (block.type === 'image' || block.type === 'document') return [`[${block.type}]`];
  const isNote = block.type === 'text' && /^<(system-reminder|ide_\w+)>.*<\/\1>\s*$/s.test(block.text);
  return block.type === 'text' && !isNote ? [block.text] : [];
}

/** Builds whole turns out of a conversation's stored messages. */
class Retelling {
  readonly events: PastEvent[] = [];
  #turn: { id: string; anchor?: string; hasText: boolean } | undefined;
  #at: number | undefined;

  add(message: StoredMessage): void {
    if (message.type === 'system') return;
    const blocks = blocksOf(message);
    const text = message.type === 'user' && !message.is_meta ? blocks.flatMap(wordsOf).join('\n') : '';
    const isInterruption = text.startsWith('[Request interrupted by user');
    const isOutput = text.search(COMMAND_OUTPUT) === 0;
    const isTaskResult = text.startsWith('<task-notification>');
    const isPrompt = text !== '' && !isInterruption && !isOutput && !blocks.some(({ type }) => type === 'tool_result');
    // What was sent during a tool call went into the running turn.
    if (isPrompt && !message.isQueuedCommand) this.endTurn('completed');
    this.#at = Date.parse(message.timestamp ?? '') || this.#at;

    if (message.isCompactSummary)
      this.#emit({ type: 'notice', kind: 'compaction', text: 'The conversation was compacted.' });
    if (isOutput) this.#note(stripVTControlCharacters(text.replace(COMMAND_OUTPUT, '')).trim());
    if (isPrompt) this.#openTurn(isTaskResult ? 'task' : 'user');
    if (isPrompt && !isTaskResult) {
      this.#emit({
        type: 'message.taken',
        messageId: randomUUID(),
        text: asTyped(text),
        attachments: [],
        anchor: message.uuid,
      });
    }
    for (const block of blocks) {
      if (message.type === 'assistant') this.#addReply(block);
      else if (block.type === 'tool_result')
        this.#emit({ type: 'tool.ended', toolId: block.tool_use_id, result: describeResult(block) });
    }
    if (this.#turn) this.#turn.anchor = message.uuid;
    if (isInterruption) this.endTurn('interrupted');
  }

  endTurn(status: 'completed' | 'interrupted'): void {
    if (this.#turn) this.#emit({ type: 'turn.ended', turnId: this.#turn.id, status, anchor: this.#turn.anchor });
    this.#turn = undefined;
  }

  #openTurn(cause: TurnCause) {
    if (!this.#turn) {
      this.#turn = { id: randomUUID(), hasText: false };
      this.#emit({ type: 'turn.started', turnId: this.#turn.id, cause });
    }
    return this.#turn;
  }

  #addReply(block: Block): void {
    const turn = this.#openTurn('task');
    if (block.type === 'thinking') this.#emit({ type: 'thinking.delta', text: block.thinking });
    if (block.type === 'tool_use')
      this.#emit({ type: 'tool.started', tool: describeTool(block.id, block.name, block.input) });
    if (block.type === 'text') {
      this.#emit({ type: 'text.delta', text: turn.hasText ? `\n\n${block.text}` : block.text });
      turn.hasText = true;
    }
  }

  #note(text: string): void {
    if (text) this.#emit({ type: 'notice', kind: 'info', text });
  }

  #emit(event: PastEvent): void {
    this.events.push({ ...event, at: this.#at });
  }
}

export function eventsOf(messages: StoredMessage[]): PastEvent[] {
  const retelling = new Retelling();
  for (const message of messages) retelling.add(message);
  retelling.endTurn('completed');
  return retelling.events;
}
