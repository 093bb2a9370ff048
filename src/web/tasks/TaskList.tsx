import type { Session } from '../../protocol/session.ts';
import type { EndedTask, Task } from '../../protocol/tasks.ts';
import { TaskRow } from './TaskRow.tsx';

/** A subagent's tasks follow it. One whose subagent has ended stands by itself. */
function nested(tasks: Task[]): { task: Task; isChild: boolean }[] {
  const live = new Set<string | undefined>(tasks.map(({ id }) => id));
  const withDescendants = (task: Task): Task[] => [
    task,
    ...tasks.filter(({ parentId }) => parentId === task.id).flatMap(withDescendants),
  ];
  const ordered = tasks.filter(({ parentId }) => !live.has(parentId)).flatMap(withDescendants);
  return [...new Set([...ordered, ...tasks])].map((task) => ({ task, isChild: live.has(task.parentId) }));
}

interface TaskListProps {
  session: Session;
  tasks: Task[];
  /** Oldest first. */
  ended?: EndedTask[];
}

export function TaskList({ session, tasks, ended = [] }: TaskListProps) {
  const rows = [...nested(tasks), ...ended.toReversed().map((task) => ({ task, isChild: false }))];
  return (
    <ul className="task-list">
      {rows.map((row) => (
        <TaskRow key={row.task.id} session={session} {...row} />
      ))}
    </ul>
  );
}
