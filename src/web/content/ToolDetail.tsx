import { CircleCheck, CircleDashed, CircleDot } from 'lucide-react';
import type { Todo, ToolCall } from '../../protocol/tools.ts';
import { Code } from './Code.tsx';
import { CopyButton } from './CopyButton.tsx';
import { EditDiff } from './EditDiff.tsx';
import { revealHidden } from './hidden-characters.ts';

const TODO_ICONS = { pending: CircleDashed, in_progress: CircleDot, completed: CircleCheck };
const TODO_LABELS = { pending: 'To do', in_progress: 'In progress', completed: 'Done' };

function TodoList({ todos }: { todos: Todo[] }) {
  return (
    <ul className="todos">
      {todos.map(({ text, status }, index) => {
        const Icon = TODO_ICONS[status];
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: two entries may read the same
          <li key={index} data-status={status}>
            <Icon role="img" aria-label={TODO_LABELS[status]} />
            {text}
          </li>
        );
      })}
    </ul>
  );
}

export function Command({ command }: { command: string }) {
  return (
    <div className="sheet sheet-command">
      <pre>
        <Code text={revealHidden(command)} language="sh" />
      </pre>
      <CopyButton text={command} label="Copy command" />
    </div>
  );
}

/** Exactly what a call does: its command, its edits, and every other argument. */
export function ToolDetail({ tool }: { tool: ToolCall }) {
  const { command, edits = [], todos, path, input = {} } = tool;
  const showsPath = edits.length > 0 || Object.values(input).includes(path);
  const fields = Object.entries({ ...(path && !showsPath && { path }), ...input });
  if (fields.length === 0 && !command && !todos && edits.length === 0) fields.push([tool.name, tool.title]);
  return (
    <div className="sheets">
      {command && <Command command={command} />}
      {edits.map((edit, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: one call may edit a file several times
        <EditDiff key={index} edit={edit} />
      ))}
      {todos && <TodoList todos={todos} />}
      {fields.length > 0 && (
        <dl className="sheet sheet-fields">
          {fields.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{revealHidden(typeof value === 'string' ? value : JSON.stringify(value, null, 2))}</dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}
