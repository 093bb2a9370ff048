import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { byId } from '../../protocol/fold.ts';
import type { Task, TaskEnd } from '../../protocol/tasks.ts';
import { enderOf, endTask, isStoppedByUser } from '../turns.ts';
import type { CodexTurn, ItemOf } from './items.ts';
import { actorOf, type Codex, type Command, type Result, subagentOf, threadOf } from './memory.ts';
import { reportOf } from './report.ts';
import { scriptOf, titleOf } from './tools.ts';

const EARLY_OUTPUT_KEPT = 16_000;
const OPENING_KEPT = 200;
const DELTAS_STREAMED = 10_000;

const terminalsSchema = z.object({ data: z.array(z.object({ itemId: z.string(), processId: z.string() })) });

export function commandStarted(codex: Codex, threadId: string, { id, command }: ItemOf<'commandExecution'>): void {
  const { link } = codex;
  link.memory.commands[id] ??= {
    threadId,
    command: scriptOf(command),
    startedAt: link.now,
    output: '',
    opening: '',
    printed: 0,
    deltas: 0,
  };
  if (!threadOf(link, threadId).turnId) listOpenCommands(codex, threadId);
}

export function commandPrinted({ link }: Codex, id: string, text: string): void {
  const command = link.memory.commands[id];
  if (!command) return;
  command.opening ||= text.slice(0, OPENING_KEPT);
  command.printed += text.length;
  if (byId(link.state.tasks, id)) link.appendOutput(id, text);
  else command.output = (command.output + text).slice(-EARLY_OUTPUT_KEPT);
  if (++command.deltas === DELTAS_STREAMED)
    link.appendOutput(id, '\n[Codex reports the rest when the command ends.]\n');
}

/** Codex has no event for going to the background: a command is there if it runs on when the model moves on. */
export function listOpenCommands(codex: Codex, threadId: string): void {
  const { link } = codex;
  for (const [id, open] of Object.entries(link.memory.commands)) {
    if (open.threadId !== threadId || byId(link.state.tasks, id)) continue;
    const { command, startedAt, output } = open;
    const parentId = subagentOf(link, threadId);
    const task: Task = { id, kind: 'shell', title: titleOf(command), command, startedAt, parentId, toolId: id };
    link.emit({ type: 'tool.ended', toolId: id, result: { failed: false, output }, ...actorOf(link, threadId) });
    link.emit({ type: 'task.started', task });
    link.appendOutput(id, output);
    open.output = '';
    if (!isStoppedByUser(link, task)) continue;
    link.emit({ type: 'task.stopping', taskId: id });
    endCommands(codex, threadId);
  }
}

/** The deltas leave out what a command printed in its first moment, and only its end has that. */
function unstreamed(whole: string, { opening, printed }: Command): string {
  const start = whole.indexOf(opening);
  if (start < 0) return '';
  const first = whole.slice(0, start);
  return whole.slice(start + printed) + (first && `\n[Its first output, which Codex reports last:]\n${first}`);
}

export function commandEnded(codex: Codex, item: ItemOf<'commandExecution'>): void {
  const { link } = codex;
  const task = byId(link.state.tasks, item.id);
  const command = link.memory.commands[item.id];
  delete link.memory.commands[item.id];
  if (!task || !command) return;
  const output = item.aggregatedOutput ?? '';
  link.appendOutput(task.id, unstreamed(output, command));
  const failure = task.stopping || item.status === 'declined' ? 'stopped' : 'failed';
  const outcome = item.status === 'completed' ? 'completed' : failure;
  const summary = outcome === 'stopped' || item.exitCode == null ? undefined : `Exited with code ${item.exitCode}.`;
  const processId = (link.state.turn && !task.parentId && item.processId) || undefined;
  end(codex, task, { outcome, summary }, output, { processId });
}

/** A subagent's first events may come before or after the item that names it. */
export function subagentSpawned(
  codex: Codex,
  threadId: string,
  origin: { title: string; toolId: string },
  by: string,
): void {
  const { link } = codex;
  const isNew = !link.memory.threads[threadId];
  const change = { ...origin, parentId: subagentOf(link, by) };
  threadOf(link, threadId).origin = change;
  if (isNew) subagentStarted(codex, threadId);
  else link.emit({ type: 'task.updated', taskId: threadId, change });
}

export function subagentStarted(codex: Codex, threadId: string): void {
  const { link } = codex;
  if (byId(link.state.tasks, threadId)) return;
  const { origin } = threadOf(link, threadId);
  const task: Task = { id: threadId, kind: 'subagent', title: 'Subagent', startedAt: link.now, ...origin };
  link.emit({ type: 'task.started', task });
  if (isStoppedByUser(link, task)) stopSubagent(codex, threadId);
}

export function subagentEnded(codex: Codex, threadId: string, { status, error, items }: CodexTurn): void {
  const { state } = codex.link;
  const task = byId(state.tasks, threadId);
  if (!task) return;
  const answer = error?.message ?? items.findLast((item) => item.type === 'agentMessage')?.text ?? '';
  const ending = {
    outcome: status === 'interrupted' ? 'stopped' : status,
    summary: titleOf(answer) || undefined,
  } as const;
  end(codex, task, ending, answer, { repliesSince: state.turn && !task.parentId ? 0 : undefined });
}

function end(
  { link }: Codex,
  task: Task,
  { outcome, summary }: Omit<TaskEnd, 'endedBy'>,
  output: string,
  mayBeHeard: Pick<Result, 'processId' | 'repliesSince'>,
): void {
  const endedBy = enderOf(link, task, outcome);
  // A subagent that still runs hears of its own tasks from Codex, and an agent knows what it stopped itself.
  const isNews = !byId(link.state.tasks, task.parentId) && endedBy !== 'agent';
  const wakes = isNews && endedBy === 'itself' && !task.stopping && link.state.settings.wakeOnTaskEnd !== false;
  link.emit({ type: 'task.ended', taskId: task.id, outcome, endedBy, summary, wakes });
  if (!isNews) return;
  const report = reportOf(task, { outcome, summary }, output);
  link.memory.results.push({ taskId: task.id, report, wakes, ...(endedBy === 'itself' && mayBeHeard) });
}

const endCommands = ({ rpc }: Codex, threadId: string): void =>
  rpc.post(randomUUID(), 'thread/backgroundTerminals/clean', { threadId });

/** An empty id means whichever turn runs, even one that Codex has not announced yet. */
export const anyTurnOf = (threadId: string) => ({ threadId, turnId: '' });

/** A subagent's own commands and subagents would outlive its turn, so they are stopped with it. */
export function stopSubagent(codex: Codex, threadId: string): void {
  const { link, rpc } = codex;
  if (!byId(link.state.tasks, threadId)?.stopping) link.emit({ type: 'task.stopping', taskId: threadId });
  for (const { id, kind } of link.state.tasks.filter(({ parentId }) => parentId === threadId)) {
    if (kind === 'subagent') stopSubagent(codex, id);
    else link.emit({ type: 'task.stopping', taskId: id });
  }
  rpc.post(randomUUID(), 'turn/interrupt', anyTurnOf(threadId));
  endCommands(codex, threadId);
}

export async function stopCommand({ link, rpc }: Codex, id: string): Promise<void> {
  const threadId = link.memory.commands[id]?.threadId;
  if (!threadId) return;
  const { data } = terminalsSchema.parse(await rpc.call('thread/backgroundTerminals/list', { threadId }));
  const processId = data.find(({ itemId }) => itemId === id)?.processId;
  if (processId) await rpc.call('thread/backgroundTerminals/terminate', { threadId, processId });
  // Codex has let go of it, and may never report its end.
  else link.step(() => endTask(link, id, 'stopped'));
}
