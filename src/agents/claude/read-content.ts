import { startParagraph } from '../turns.ts';
import type { Frame, Readers } from './frames.ts';
import type { ClaudeLink } from './memory.ts';
import { noteTaskResult } from './read-tasks.ts';
import { ensureTurn } from './read-turns.ts';
import { noteScheduleResult } from './schedules.ts';
import { describeResult, describeTool } from './tools.ts';

/** The tools whose calls may become tasks. */
const TASK_TOOLS = new Set(['Bash', 'Monitor', 'Agent', 'Workflow', 'CronCreate', 'CronDelete', 'ScheduleWakeup']);

const actorOf = (frame: Frame<'assistant' | 'user'>) => ({
  taskId: frame.agent_id,
  parentToolId: frame.parent_tool_use_id,
});
const textIn = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** Frames that carry what the agent and its subagents say and do. */
export function contentReaders(link: ClaudeLink): Readers<'stream_event' | 'assistant' | 'user'> {
  return {
    stream_event({ parent_tool_use_id, event }) {
      if (parent_tool_use_id) return;
      ensureTurn(link);
      if (event.type === 'content_block_delta') {
        const { text, thinking } = event.delta;
        if (text) link.emit({ type: 'text.delta', text });
        if (thinking) link.emit({ type: 'thinking.delta', text: thinking });
      } else if (event.type === 'content_block_start') {
        if (event.content_block.type === 'text') startParagraph(link);
      } else {
        link.memory.streaming = event.message.id;
        const usedTokens = Object.values(event.message.usage ?? {}).reduce<number>((sum, part) => sum + (part ?? 0), 0);
        if (usedTokens > 0) link.emit({ type: 'usage.reported', context: { ...link.state.context, usedTokens } });
      }
    },

    assistant(frame) {
      const actor = actorOf(frame);
      const isMain = !actor.parentToolId;
      if (isMain) {
        ensureTurn(link);
        Object.assign(link.memory, { anchor: frame.uuid, apiError: frame.error });
        // Its text is the error's, which the turn's end will carry.
        if (frame.error) return;
      }
      const isUnheard = isMain && frame.message.id !== link.memory.streaming;
      for (const block of frame.message.content) {
        if (block?.type === 'tool_use') {
          rememberCall(link, block);
          link.emit({ type: 'tool.started', tool: describeTool(block.id, block.name, block.input), ...actor });
        } else if (block?.type === 'text' && !isMain) {
          link.emit({ type: 'subagent.text', text: `${block.text}\n\n`, ...actor });
        } else if (block?.type === 'text' && isUnheard) {
          startParagraph(link);
          link.emit({ type: 'text.delta', text: block.text });
        } else if (block?.type === 'thinking' && isUnheard) {
          link.emit({ type: 'thinking.delta', text: block.thinking });
        }
      }
    },

    user(frame) {
      const actor = actorOf(frame);
      if (!actor.parentToolId && link.state.turn) link.memory.anchor = frame.uuid;
      for (const block of frame.message.content) {
        if (!block) continue;
        const toolId = block.tool_use_id;
        const result = describeResult(block);
        const call = link.memory.calls[toolId];
        if (call && !result.failed) {
          noteTaskResult(link, toolId, frame.tool_use_result);
          noteScheduleResult(link, toolId, call, frame.tool_use_result);
        }
        delete link.memory.calls[toolId];
        link.emit({ type: 'tool.ended', toolId, result, ...actor });
      }
    },
  };
}

function rememberCall(
  link: ClaudeLink,
  { id, name, input }: { id: string; name: string; input: Record<string, unknown> },
): void {
  if (!TASK_TOOLS.has(name)) return;
  const command = textIn(input.command);
  link.memory.calls[id] = {
    name,
    label: textIn(input.description) ?? textIn(input.reason) ?? command ?? '',
    command,
    prompt: name === 'Agent' ? undefined : textIn(input.prompt),
    timeoutMs: input.run_in_background && typeof input.timeout === 'number' ? input.timeout : undefined,
  };
}
