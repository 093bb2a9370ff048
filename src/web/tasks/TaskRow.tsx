import { ArrowUpRight, Square } from 'lucide-react';
import { useState } from 'react';
import type { Session } from '../../protocol/session.ts';
import type { EndedTask, Task } from '../../protocol/tasks.ts';
import { describeTaskState } from '../../protocol/transcript-wording.ts';
import { api } from '../connection/api.ts';
import { SubagentSteps } from '../transcript/SubagentSteps.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Elapsed } from '../ui/Elapsed.tsx';
import { formatDuration, formatTime } from '../ui/format.ts';
import { toastError } from '../ui/toast.tsx';
import { TASK_KINDS, toneOfEnd } from './kinds.ts';
import { TaskDetail } from './TaskDetail.tsx';

const PORTS_SHOWN = 3;
const pageIsLocal = ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);

export function TaskRow({ session, task, isChild }: { session: Session; task: Task | EndedTask; isChild: boolean }) {
  const [expanded, setExpanded] = useState(false);
  const { icon: Icon, label } = TASK_KINDS[task.kind];
  const command = task.command === task.title ? undefined : task.command;
  return (
    <li className="task" data-child={isChild || undefined} data-ended={'outcome' in task || undefined}>
      <div className="task-line">
        <button type="button" className="row grow" aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
          <Icon role="img" aria-label={label} />
          <span className="truncate task-title">{task.title}</span>
          {task.progress ? (
            <span className="truncate grow task-aside">{task.progress}</span>
          ) : (
            <code className="truncate grow task-aside">{command}</code>
          )}
        </button>
        {'outcome' in task ? <Ending task={task} /> : <Controls session={session} task={task} />}
      </div>
      {task.stopError && (
        <p className="task-error" role="alert">
          Still running. It could not be stopped: {task.stopError}
        </p>
      )}
      {expanded && (
        <div className="task-detail">
          {task.kind === 'subagent' ? (
            <SubagentSteps session={session} taskId={task.id} />
          ) : (
            <TaskDetail sessionId={session.id} task={task} />
          )}
        </div>
      )}
    </li>
  );
}

function Controls({ session, task }: { session: Session; task: Task }) {
  return (
    <>
      {task.kind === 'process' && (
        <span className="badge" title="It outlived what started it. Stop all spares it.">
          Leftover
        </span>
      )}
      {task.ports?.slice(0, PORTS_SHOWN).map((port) => (
        <Port key={port} port={port} host={session.host} />
      ))}
      {task.deadline && (
        <span className="badge" data-tone="warning" title="The agent will end it then.">
          until {formatTime(task.deadline)}
        </span>
      )}
      <span className="task-time">
        {task.stopping ? (
          'Stopping…'
        ) : task.nextAt ? (
          `next ${formatTime(task.nextAt)}`
        ) : (
          <Elapsed since={task.startedAt} />
        )}
      </span>
      <IconButton
        icon={Square}
        className="task-stop"
        label={`Stop ${task.title}`}
        onClick={() => api.stopTask({ sessionId: session.id, taskId: task.id }).catch(toastError)}
      />
    </>
  );
}

/** A link only where this browser's localhost is the machine that the task runs on. */
function Port({ port, host }: { port: number; host?: string }) {
  if (host || !pageIsLocal) return <span className="badge">{host ? `${host}:${port}` : `port ${port}`}</span>;
  return (
    <a
      className="badge task-port"
      data-tone="accent"
      href={`http://localhost:${port}`}
      target="_blank"
      rel="noreferrer"
    >
      :{port}
      <ArrowUpRight aria-hidden />
    </a>
  );
}

function Ending({ task }: { task: EndedTask }) {
  return (
    <>
      <span className="badge" data-tone={toneOfEnd(task)}>
        {describeTaskState(task)}
      </span>
      <span className="task-time">{formatDuration(task.endedAt - task.startedAt)}</span>
    </>
  );
}
