import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { byId } from '../../protocol/fold.ts';
import { isReplying } from '../../protocol/status.ts';
import type { Task, TaskEnd } from '../../protocol/tasks.ts';
import { enderOf, endTask, isStoppedByUser } from '../turns.ts';
import type { CodexTurn, ItemOf } from './items.ts';
import { actorOf, type Codex, subagentOf, threadOf, type Unaided } from './memory.ts';
import { unstreamed } from './output.ts';
import { reportOf } from './report.ts';
import { keepResult, resultsIn } from './results.ts';
import { scriptOf, titleOf } from './tools.ts';

/** What Codex tells the model goes with its next request, so the second reply to end has seen it. */
const REPLIES_TO_HEAR = 2;
/** Begins the id of a command that a script of the model's has started. */
const FROM_SCRIPT = 'exec-';
/** The exit code of a command that Codex has ended unasked, as it does to make room for another. */
const EVICTED = -1;
/** Now and then it reports the signal that it used instead, as it would anybody's SIGKILL. */
const KILLED = 137;

type Ending = Omit<TaskEnd, 'endedBy'>;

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

/** Closing a subagent closes those that it started. */
function isClosed(codex: Codex, threadId: string | undefined): boolean {
  const thread = threadId && codex.link.memory.threads[threadId];
  return !!thread && (!!thread.closed || isClosed(codex, thread.origin?.parentId));
}

export function commandEnded(codex: Codex, item: ItemOf<'commandExecution'>): void {
  const { link } = codex;
  const task = byId(link.state.tasks, item.id);
  const command = link.memory.commands[item.id];
  delete link.memory.commands[item.id];
  if (!task || !command) return;
  const output = item.aggregatedOutput ?? '';
  link.appendOutput(task.id, unstreamed(output, command));

  const { status, exitCode, processId } = item;
  if (status !== 'completed' && (task.stopping || status === 'declined' || isClosed(codex, task.parentId))) {
    end(codex, task, { outcome: 'stopped' }, output);
  } else if (exitCode === EVICTED) {
    end(codex, task, { outcome: 'stopped', summary: 'Codex ended it before it had finished.' }, output, 'unheard');
  } else {
    const summary = exitCode == null ? undefined : `Exited with code ${exitCode}.`;
    // A script collects a result even when the model has stopped waiting for the script.
    const repliesNeeded = task.id.startsWith(FROM_SCRIPT) ? REPLIES_TO_HEAR : 0;
    const ending = { outcome: status === 'completed' ? status : 'failed', summary } as const;
    end(codex, task, ending, output, processId && exitCode !== KILLED ? { processId, repliesNeeded } : 'unheard');
  }
}

export function commandsEvicted(codex: Codex, threadId: string): void {
  for (const [id, { threadId: owner, command }] of Object.entries(codex.link.memory.commands)) {
    if (owner === threadId)
      commandEnded(codex, { type: 'commandExecution', id, command, status: 'failed', exitCode: EVICTED });
  }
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
  const { origin } = Object.assign(threadOf(link, threadId), { closed: undefined });
  const task: Task = { id: threadId, kind: 'subagent', title: 'Subagent', startedAt: link.now, ...origin };
  link.emit({ type: 'task.started', task });
  if (isStoppedByUser(link, task)) stopSubagent(codex, threadId);
}

export function subagentEnded(codex: Codex, threadId: string, { status, error, items }: CodexTurn): void {
  const task = byId(codex.link.state.tasks, threadId);
  if (!task) return;
  const answer = error?.message ?? items.findLast((item) => item.type === 'agentMessage')?.text ?? '';
  const summary = titleOf(answer) || undefined;
  if (status === 'interrupted') {
    for (const result of resultsIn(codex, threadId)) result.wakes = false;
    end(codex, task, { outcome: 'stopped', summary }, answer);
  } else end(codex, task, { outcome: status, summary }, answer, { repliesNeeded: REPLIES_TO_HEAR });
}

/** `news` is for an end that nobody asked for, and says how a model that is at work would hear of it from Codex. */
function end(
  codex: Codex,
  task: Task,
  ending: Ending,
  output: string,
  news?: Omit<Unaided, 'threadId'> | 'unheard',
): void {
  const { link } = codex;
  const { state, memory } = link;
  const endedBy = enderOf(link, task, ending.outcome);
  const parent = byId(state.tasks, task.parentId);
  const isAtWork = task.parentId ? !!parent : isReplying(state);
  const threadId = task.parentId ?? memory.mainThread;
  const unaided = isAtWork && typeof news === 'object' ? { threadId, ...news } : undefined;
  const wakes = !!news && !isStoppedByUser(link, task) && state.settings.wakeOnTaskEnd !== false;
  link.emit({ type: 'task.ended', taskId: task.id, ...ending, endedBy, wakes: wakes && !(parent && unaided) });
  // The main agent need not be told of a stop within a subagent that goes on, or of one that it made itself.
  const isKnown = !news && (parent || (endedBy === 'agent' && task.kind === 'subagent'));
  if (!isKnown) keepResult(codex, { taskId: task.id, report: reportOf(task, ending, output), wakes, unaided });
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
  if (processId) return void (await rpc.call('thread/backgroundTerminals/terminate', { threadId, processId }));
  // Codex has let go of it, and may never report its end.
  link.step(() => {
    delete link.memory.commands[id];
    endTask(link, id, 'stopped');
  });
}
