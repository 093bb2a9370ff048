import './tasks.css';
import type { Task } from '../../protocol/tasks.ts';
import { TASK_KINDS } from './kinds.ts';

/** Names the work that a choice would end. */
export function TaskNames({ tasks }: { tasks: Task[] }) {
  if (tasks.length === 0) return null;
  return (
    <ul className="panel task-names">
      {tasks.map(({ id, kind, title, command }) => {
        const { icon: Icon, label } = TASK_KINDS[kind];
        return (
          <li key={id} className="row">
            <Icon role="img" aria-label={label} />
            <span className="truncate task-title">{title}</span>
            {command !== title && <code className="truncate grow muted">{command}</code>}
          </li>
        );
      })}
    </ul>
  );
}
