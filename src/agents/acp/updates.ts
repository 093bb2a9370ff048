import { randomUUID } from 'node:crypto';
import type { JsonRpc } from '../json-rpc.ts';
import { openTurn, startParagraph } from '../turns.ts';
import type { Update } from './frames.ts';
import type { AcpLink } from './memory.ts';
import { withdrawRequests } from './permissions.ts';
import { learnCurrent, learnPickers, reportPickers } from './pickers.ts';
import { hasEnded, textOf, toTodos, trackTool } from './tools.ts';

type UpdateOf<Name extends Update['sessionUpdate']> = Extract<Update, { sessionUpdate: Name }>;
type Work = UpdateOf<'agent_message_chunk' | 'agent_thought_chunk' | 'tool_call' | 'tool_call_update' | 'plan'>;

export function readUpdate(link: AcpLink, rpc: JsonRpc, update: Update, modeInWords?: RegExp): void {
  const announced = update.sessionUpdate === 'agent_message_chunk' && modeInWords?.exec(textOf(update.content))?.[1];
  if (announced) {
    learnCurrent(link, 'permissionMode', announced);
    // The model can say the same words, so they must not choose the next process's mode.
    followMode(link, null);
    return;
  }
  switch (update.sessionUpdate) {
    case 'current_mode_update':
      learnCurrent(link, 'permissionMode', update.currentModeId);
      followMode(link, update.currentModeId);
      break;
    case 'config_option_update':
      learnPickers(link, update);
      followMode(link, link.state.inForce.permissionMode ?? null);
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
function followMode(link: AcpLink, permissionMode: string | null): void {
  const { settings, inForce } = link.state;
  const leavesChosen = settings.permissionMode !== undefined && settings.permissionMode !== inForce.permissionMode;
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
    // News of a call that has ended starts no other turn, and no other call.
    if (!link.state.turn || !(update.title || memory.tools[update.toolCallId])) return;
  }
  openTurn(link, 'task');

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
