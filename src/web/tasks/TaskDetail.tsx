import type { TaskRecord } from '../../protocol/transcript-items.ts';
import { Command } from '../content/ToolDetail.tsx';
import { TaskOutput } from './TaskOutput.tsx';

/** For any task but a subagent, which has steps instead. */
export function TaskDetail({ sessionId, task }: { sessionId: string; task: TaskRecord }) {
  return (
    <>
      {task.summary && <p className="step-note">{task.summary}</p>}
      {task.command && <Command command={task.command} />}
      {task.kind !== 'schedule' && <TaskOutput sessionId={sessionId} task={task} />}
    </>
  );
}
