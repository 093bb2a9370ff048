import { randomUUID } from 'node:crypto';
import type { EventOf } from '../protocol/events.ts';
import { byId } from '../protocol/fold.ts';
import type { Task, TaskEnd } from '../protocol/tasks.ts';
import type { TurnCause } from '../protocol/turns.ts';
import type { Link } from './adapter.ts';

type AnyLink = Link<unknown>;

/** Opens a turn unless one is open. A turn woken by tasks names those that the agent had not heard of. */
export function openTurn(link: AnyLink, cause: TurnCause): void {
  const { turn, expecting } = link.state;
  if (turn) return;
  const taskIds = cause === 'task' && expecting?.kind === 'wake' ? expecting.taskIds : undefined;
  link.emit({ type: 'turn.started', turnId: randomUUID(), cause, taskIds });
}

export function endTurn(link: AnyLink, end: Pick<EventOf<'turn.ended'>, 'status' | 'error' | 'anchor'>): void {
  const { turn } = link.state;
  if (turn) link.emit({ type: 'turn.ended', turnId: turn.id, ...end });
}

/** Call before each block of the main agent's text, so that a turn's text reads as paragraphs. */
export function startParagraph(link: AnyLink): void {
  if (link.state.turn?.hasText) link.emit({ type: 'text.delta', text: '\n\n' });
}

/** Whether a person has asked for the end of this task, or of the subagent that started it. */
export function isStoppedByUser({ state: { tasks, endedTasks } }: AnyLink, { stopping, parentId }: Task): boolean {
  return !!(stopping || byId(tasks, parentId)?.stopping) || byId(endedTasks, parentId)?.endedBy === 'user';
}

export function enderOf(link: AnyLink, task: Task, outcome: TaskEnd['outcome']): TaskEnd['endedBy'] {
  if (outcome !== 'stopped') return 'itself';
  return isStoppedByUser(link, task) ? 'user' : 'agent';
}

/** Ends a task, and works out who ended it. One that a person stopped is not expected to wake the agent. */
export function endTask(link: AnyLink, taskId: string, outcome: TaskEnd['outcome'], summary?: string): void {
  const task = byId(link.state.tasks, taskId);
  if (!task) return;
  const endedBy = enderOf(link, task, outcome);
  link.emit({ type: 'task.ended', taskId, outcome, endedBy, summary, wakes: endedBy !== 'user' });
}
