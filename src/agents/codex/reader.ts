import { randomUUID } from 'node:crypto';
import { byId } from '../../protocol/fold.ts';
import type { Todo, ToolCall } from '../../protocol/tools.ts';
import { endTurn, openTurn, startParagraph } from '../turns.ts';
import { goalChanged } from './goal.ts';
import { inputTaken, settleInputs } from './inputs.ts';
import type { CodexTurn, Item } from './items.ts';
import { actorOf, type Codex, subagentOf, threadOf } from './memory.ts';
import type { Notification, TokenUsage } from './notifications.ts';
import { commandPrinted } from './output.ts';
import { closeRequest } from './requests.ts';
import { replyEnded, resultsIn, stopAwaiting } from './results.ts';
import * as tasks from './tasks.ts';
import { toolCallOf, toolResultOf } from './tools.ts';
import { limitsOf, turnErrorOf } from './usage.ts';

const TODO_STATUS: Record<string, Todo['status']> = { inProgress: 'in_progress', completed: 'completed' };

export function readNotification(codex: Codex, { method, params }: Notification): void {
  const { link } = codex;
  switch (method) {
    case 'turn/started':
      threadOf(link, params.threadId).turnId = params.turn.id;
      if (subagentOf(link, params.threadId)) tasks.subagentStarted(codex, params.threadId);
      else openTurn(link, Object.keys(link.memory.inputs).length > 0 ? 'user' : 'task');
      break;
    case 'turn/completed':
      turnCompleted(codex, params.threadId, params.turn);
      break;
    case 'turn/plan/updated':
      showPlan(
        codex,
        params.threadId,
        params.plan.map(({ step, status }) => ({ text: step, status: TODO_STATUS[status] ?? 'pending' })),
      );
      break;
    case 'item/started':
      itemStarted(codex, params.threadId, params.item);
      break;
    case 'item/completed':
      itemCompleted(codex, params.threadId, params.item);
      break;
    case 'item/agentMessage/delta':
    case 'item/plan/delta':
      noteStreamed(codex, params.threadId, params.itemId);
      say(codex, params.threadId, params.itemId, params.delta);
      break;
    case 'item/reasoning/summaryTextDelta':
    case 'item/reasoning/textDelta':
      noteStreamed(codex, params.threadId, params.itemId);
      think(codex, params.threadId, params.delta);
      break;
    case 'item/reasoning/summaryPartAdded':
      if (params.summaryIndex > 0) think(codex, params.threadId, '\n\n');
      break;
    case 'item/commandExecution/outputDelta':
      commandPrinted(codex, params.itemId, params.delta);
      break;
    case 'thread/status/changed':
      if (params.status.type === 'notLoaded') threadUnloaded(codex, params.threadId);
      break;
    case 'thread/tokenUsage/updated':
      usageUpdated(codex, params.threadId, params.tokenUsage);
      break;
    case 'thread/goal/updated':
    case 'thread/goal/cleared':
      if (!subagentOf(link, params.threadId)) goalChanged(codex, params.goal);
      break;
    case 'mcpServer/startupStatus/updated':
      // Each subagent starts the same servers again.
      if (params.error && !(params.threadId && subagentOf(link, params.threadId)))
        link.emit({ type: 'notice', kind: 'warning', text: params.error });
      break;
    case 'account/rateLimits/updated':
      for (const limit of limitsOf(params.rateLimits)) link.emit({ type: 'limit.reported', limit });
      break;
    case 'serverRequest/resolved':
      closeRequest(codex, params.requestId);
      break;
    case 'error':
      // One that is final comes again with the turn's end.
      if (params.willRetry) link.emit({ type: 'notice', kind: 'retry', text: params.error.message });
      break;
    case 'warning':
      link.emit({ type: 'notice', kind: 'warning', text: params.message });
  }
}

function turnCompleted(codex: Codex, threadId: string, turn: CodexTurn): void {
  const { link } = codex;
  Object.assign(threadOf(link, threadId), { turnId: undefined, streamed: [] });
  tasks.listOpenCommands(codex, threadId);
  if (subagentOf(link, threadId)) tasks.subagentEnded(codex, threadId, turn);
  else {
    settleInputs(codex, turn);
    endTurn(link, { status: turn.status, error: turnErrorOf(turn, link.state.limits), anchor: turn.id });
  }
  for (const result of resultsIn(codex, threadId)) stopAwaiting(codex, result);
}

/** Unloading a thread ends all that ran in it, and Codex may stop reporting on it before it has said so. */
function threadUnloaded(codex: Codex, threadId: string): void {
  const { threads, requests } = codex.link.memory;
  const turnId = threads[threadId]?.turnId;
  if (turnId) turnCompleted(codex, threadId, { id: turnId, status: 'interrupted', items: [] });
  tasks.commandsEvicted(codex, threadId);
  for (const open of Object.values(requests)) if (open.threadId === threadId) closeRequest(codex, open.rpcId);
}

function noteStreamed({ link }: Codex, threadId: string, itemId: string): void {
  const { streamed } = threadOf(link, threadId);
  if (!streamed.includes(itemId)) streamed.push(itemId);
}

function say({ link }: Codex, threadId: string, itemId: string, text: string): void {
  const thread = threadOf(link, threadId);
  const isNewBlock = thread.speaking !== itemId;
  if (subagentOf(link, threadId)) {
    const words = isNewBlock && thread.speaking ? `\n\n${text}` : text;
    link.emit({ type: 'subagent.text', text: words, ...actorOf(link, threadId) });
    link.appendOutput(threadId, words);
  } else {
    if (isNewBlock) startParagraph(link);
    link.emit({ type: 'text.delta', text });
  }
  thread.speaking = itemId;
}

function think({ link }: Codex, threadId: string, text: string): void {
  if (!subagentOf(link, threadId)) link.emit({ type: 'thinking.delta', text });
}

function showPlan({ link }: Codex, threadId: string, todos: Todo[]): void {
  const tool: ToolCall = { id: randomUUID(), name: 'update_plan', kind: 'todo', title: 'Plan', todos };
  const actor = actorOf(link, threadId);
  link.emit({ type: 'tool.started', tool, ...actor });
  link.emit({ type: 'tool.ended', toolId: tool.id, result: { failed: false, output: '' }, ...actor });
}

function itemStarted(codex: Codex, threadId: string, item: Item): void {
  const { link } = codex;
  const tool = toolCallOf(item);
  if (!tool) return;
  link.emit({ type: 'tool.started', tool, ...actorOf(link, threadId) });
  if (subagentOf(link, threadId))
    link.emit({ type: 'task.updated', taskId: threadId, change: { progress: tool.title } });
  if (item.type === 'commandExecution') tasks.commandStarted(codex, threadId, item);
  if (item.type === 'fileChange') link.memory.edits[item.id] = tool;
  if (item.type === 'collabAgentToolCall' && item.tool === 'closeAgent')
    for (const child of item.receiverThreadIds) threadOf(link, child).closed = true;
}

function itemCompleted(codex: Codex, threadId: string, item: Item): void {
  const { link } = codex;
  const isMain = !subagentOf(link, threadId);
  const thread = threadOf(link, threadId);
  const wasStreamed = thread.streamed.includes(item.id);
  thread.streamed = thread.streamed.filter((id) => id !== item.id);
  const tool = toolCallOf(item);
  const actor = actorOf(link, threadId);
  // A search says what it was for only when it ends.
  if (tool && item.type === 'webSearch') link.emit({ type: 'tool.started', tool, ...actor });
  if (tool && !byId(link.state.tasks, item.id))
    link.emit({ type: 'tool.ended', toolId: item.id, result: toolResultOf(item), ...actor });

  switch (item.type) {
    case 'userMessage':
      if (!isMain) break;
      // A thread cannot be resumed before its first message.
      link.emit({ type: 'conversation.changed', conversation: threadId });
      if (item.clientId) inputTaken(codex, item.clientId);
      break;
    case 'agentMessage':
    case 'plan':
      if (!wasStreamed && item.text) say(codex, threadId, item.id, item.text);
      break;
    case 'reasoning':
      if (!wasStreamed) think(codex, threadId, item.summary.join('\n\n'));
      break;
    case 'commandExecution':
      tasks.commandEnded(codex, item);
      break;
    case 'fileChange':
      delete link.memory.edits[item.id];
      break;
    case 'collabAgentToolCall':
    case 'subAgentActivity': {
      if (tool?.kind !== 'subagent') break;
      const children = item.type === 'subAgentActivity' ? [item.agentThreadId] : item.receiverThreadIds;
      for (const child of children)
        tasks.subagentSpawned(codex, child, { title: tool.title, toolId: tool.id }, threadId);
      break;
    }
    case 'contextCompaction':
      if (isMain) link.emit({ type: 'notice', kind: 'compaction', text: 'Codex compacted the conversation.' });
  }
}

/** Codex reports usage once a reply and its tool calls are over, which makes this the mark of a reply's end. */
function usageUpdated(codex: Codex, threadId: string, { total, last, modelContextWindow }: TokenUsage): void {
  const { link } = codex;
  const thread = threadOf(link, threadId);
  const isNew = !!thread.turnId && thread.tokens !== total.totalTokens;
  thread.tokens = total.totalTokens;
  tasks.listOpenCommands(codex, threadId);
  if (!isNew) return;

  const isMain = !subagentOf(link, threadId);
  link.emit({
    type: 'usage.reported',
    spent: { costUsd: 0, inputTokens: last.inputTokens, outputTokens: last.outputTokens },
    context: isMain ? { usedTokens: last.totalTokens, windowTokens: modelContextWindow ?? undefined } : undefined,
  });
  replyEnded(codex, threadId);
}
