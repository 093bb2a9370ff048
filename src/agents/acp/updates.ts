import { randomUUID } from 'node:crypto';
import type { JsonRpc } from '../json-rpc.ts';
import { openTurn, startParagraph } from '../turns.ts';
import type { Update } from './frames.ts';
import type { AcpLink } from './memory.ts';
import { withdrawRequests } from './permissions.ts';
import { learnCurrent, learnPickers, reportPickers } from './pickers.ts';
import { noteBegun } from './replies.ts';
import { hasEnded, textOf, toTodos, trackTool } from './tools.ts';

type UpdateOf<Name extends Update['sessionUpdate']> = Extract<Update, { sessionUpdate: Name }>;
type Work = UpdateOf<'agent_message_chunk' | 'agent_thought_chunk' | 'tool_call' | 'tool_call_update' | 'plan'>;

/** Gemini CLI announces a new mode as if the model had said this. */
const MODE_AS_TEXT = /^\[MODE_UPDATE\] (\w+)$/;

export function readUpdate(link: AcpLink, rpc: JsonRpc, update: Update): void {
  const modeAsText = update.sessionUpdate === 'agent_message_chunk' && MODE_AS_TEXT.exec(textOf(update.content))?.[1];
  if (modeAsText) {
    changeMode(link, modeAsText);
    return;
  }
  switch (update.sessionUpdate) {
    case 'current_mode_update':
      changeMode(link, update.currentModeId);
      break;
    case 'config_option_update':
      learnPickers(link, update);
      break;
    case 'available_commands_update':
      link.memory.commands = update.availableCommands.map((command) => ({ id: command.name, ...command }));
      reportPickers(link);
      break;
    case 'usage_update':
      countUsage(link, update);
      break;
    case 'notice':
      link.emit({ type: 'notice', kind: update.severity, text: [update.title, update.description].join('\n').trim() });
      break;
    default:
      if (link.memory.prompted) readWork(link, rpc, update);
  }
}

/** A mode that the agent takes up by itself, as when a plan is approved, must hold in its next process too. */
function changeMode(link: AcpLink, permissionMode: string): void {
  const chosen = link.state.settings.permissionMode;
  const leavesChosen = chosen !== undefined && chosen !== permissionMode;
  learnCurrent(link, 'permissionMode', permissionMode);
  if (link.memory.reply && leavesChosen)
    link.emit({ type: 'settings.changed', change: { permissionMode }, by: 'agent' });
}

function countUsage(link: AcpLink, { used, size, cost }: UpdateOf<'usage_update'>): void {
  const { memory } = link;
  const total = cost?.amount ?? memory.costUsd;
  // A total that falls has begun again from nothing, as it may in a new process.
  const costUsd = total >= memory.costUsd ? total - memory.costUsd : total;
  memory.costUsd = total;
  const spent = costUsd > 0 ? { costUsd, inputTokens: 0, outputTokens: 0 } : undefined;
  link.emit({ type: 'usage.reported', spent, context: { usedTokens: used, windowTokens: size } });
}

function readWork(link: AcpLink, rpc: JsonRpc, update: Work): void {
  const { memory } = link;
  if (update.sessionUpdate === 'tool_call_update') {
    const isOwn = ({ toolId }: { toolId: string }) => toolId === update.toolCallId;
    if (hasEnded(update)) withdrawRequests(link, rpc, 'The agent went on without an answer.', isOwn);
    // News of a call that ended with its turn starts no other.
    if (!link.state.turn) return;
  }
  openTurn(link, 'task');
  noteBegun(link, rpc);

  const { paragraph } = memory;
  if (update.sessionUpdate !== 'tool_call_update') memory.paragraph = null;
  switch (update.sessionUpdate) {
    case 'agent_message_chunk':
      memory.paragraph = update.messageId ?? '';
      if (memory.paragraph !== paragraph) startParagraph(link);
      link.emit({ type: 'text.delta', text: textOf(update.content) });
      break;
    case 'agent_thought_chunk':
      link.emit({ type: 'thinking.delta', text: textOf(update.content) });
      break;
    case 'plan': {
      const id = randomUUID();
      const todos = toTodos(update.entries);
      link.emit({ type: 'tool.started', tool: { id, name: 'plan', kind: 'todo', title: 'Plan', todos } });
      link.emit({ type: 'tool.ended', toolId: id, result: { failed: false, output: '' } });
      break;
    }
    default:
      trackTool(link, update);
  }
}
