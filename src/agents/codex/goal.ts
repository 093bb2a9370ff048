// While a thread has an active goal, Codex starts turn after turn by itself, so a goal is a task.
import { byId } from '../../protocol/fold.ts';
import { enderOf } from '../turns.ts';
import type { Codex } from './memory.ts';
import { titleOf } from './tools.ts';

export const GOAL_TASK = 'goal';

const FAILURES: Record<string, string> = {
  blocked: 'The agent cannot go on with it.',
  usageLimited: 'A usage limit was reached.',
  budgetLimited: 'Its budget of tokens is spent.',
};

/** With no `goal`, it was cleared. */
export function goalChanged({ link }: Codex, goal?: { objective: string; status: string }): void {
  const task = byId(link.state.tasks, GOAL_TASK);
  if (goal?.status === 'active') {
    const title = titleOf(`Goal: ${goal.objective}`);
    link.emit({ type: 'task.started', task: { id: GOAL_TASK, kind: 'other', title, startedAt: link.now } });
    if (task && task.title !== title) link.emit({ type: 'task.updated', taskId: GOAL_TASK, change: { title } });
  } else if (task) {
    const summary = goal && FAILURES[goal.status];
    const unreached = summary ? 'failed' : 'stopped';
    const outcome = goal?.status === 'complete' ? 'completed' : unreached;
    const endedBy = enderOf(link, task, outcome);
    link.emit({ type: 'task.ended', taskId: GOAL_TASK, outcome, endedBy, summary, wakes: false });
  }
}

/** An interrupt leaves a goal active, and the next resume would take it up again. */
export const clearGoal = ({ link, rpc }: Codex) => rpc.call('thread/goal/clear', { threadId: link.memory.mainThread });
