import { HoldfastError, messageOf } from '../../protocol/errors.ts';
import { byId } from '../../protocol/fold.ts';
import { agentTasks, isReplying } from '../../protocol/status.ts';
import type { Task } from '../../protocol/tasks.ts';
import { endLeftover } from '../leftovers/leftovers.ts';
import { endUnreportedShell, isUnreportedShell } from '../leftovers/unreported-shells.ts';
import type { LiveSession } from './live-session.ts';

/** Keeps queued messages, and one that is being sent, from going until a person says so. */
export function holdQueue(session: LiveSession, reason: string, scope: 'next' | 'all' = 'all'): void {
  const { journal } = session;
  journal.step(() => {
    for (const { id, state, sendAt } of journal.state.messages) {
      const isHeld = state === 'queued' && (scope === 'all' || sendAt === undefined);
      if (isHeld) journal.emit({ type: 'message.held', messageId: id, reason });
    }
  });
  session.interruptions++;
}

export async function interrupt(session: LiveSession): Promise<void> {
  holdQueue(session, 'The reply was interrupted.', 'next');
  if (isReplying(session.state)) await endReply(session, 'reply');
}

export async function endReply(session: LiveSession, scope: 'reply' | 'everything'): Promise<void> {
  const { process } = session;
  if (process) await session.answerTo('the interrupt', process.driver.interrupt(scope));
}

export async function stop(session: LiveSession): Promise<void> {
  const { journal } = session;
  // A process that is still starting has no work, and the send that it starts for is held.
  const isRunning = !!session.process && journal.records.get('run')?.phase !== 'starting';
  journal.step(() => {
    holdQueue(session, 'The session was stopped.');
    if (isRunning) journal.emit({ type: 'session.stopped' });
  });
  if (!isRunning) return;
  const tasks = agentTasks(session.state);
  const [reply] = await Promise.allSettled([
    endReply(session, 'everything'),
    ...tasks.map((task) => requestStop(session, task)),
  ]);
  throwIfStillRunning(session, tasks);
  if (reply.status === 'rejected' && isReplying(session.state)) throw reply.reason;
}

export async function stopTask(session: LiveSession, taskId: string): Promise<void> {
  const task = byId(session.state.tasks, taskId);
  if (task) {
    await requestStop(session, task);
    throwIfStillRunning(session, [task]);
  } else if (!session.journal.store.endedTask(taskId)) {
    throw new HoldfastError('not_found', `This session has no task ${taskId}.`);
  }
}

/** The row stays until the task's end is reported. If the request fails, the row says so. */
export async function requestStop(session: LiveSession, task: Task): Promise<void> {
  const { journal, process } = session;
  journal.emit({ type: 'task.stopping', taskId: task.id });
  try {
    if (task.kind === 'process') await endLeftover(session, task.id);
    else if (isUnreportedShell(task)) await endUnreportedShell(session, task.id);
    else if (!process?.driver.stopTask) throw new Error(`${session.adapter.name} cannot stop a task`);
    else await session.answerTo('the request to stop it', process.driver.stopTask(task));
  } catch (error) {
    session.ended.throwIfAborted();
    journal.emit({ type: 'task.stop_failed', taskId: task.id, message: messageOf(error) });
  }
}

function throwIfStillRunning({ state }: LiveSession, asked: Task[]): void {
  const tasks = state.tasks.filter(({ id, stopError }) => stopError !== undefined && byId(asked, id));
  if (tasks.length === 0) return;
  const reasons = tasks.map(({ title, stopError }) => `"${title}" (${stopError})`).join('; ');
  throw new HoldfastError('stop_failed', `Could not stop ${reasons}. It is still running and listed.`, { tasks });
}
