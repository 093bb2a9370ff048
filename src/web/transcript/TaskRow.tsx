import { AlarmClock, CircleAlert, CircleCheck, CircleStop, Zap } from 'lucide-react';
import { type ReactNode, use } from 'react';
import type { EndedTask } from '../../protocol/tasks.ts';
import type { ItemOf, TaskRecord } from '../../protocol/transcript-items.ts';
import { describeTaskState } from '../../protocol/transcript-wording.ts';
import { api } from '../connection/api.ts';
import { Markdown } from '../content/Markdown.tsx';
import { ToolDetail } from '../content/ToolDetail.tsx';
import { TASK_KINDS, toneOfEnd } from '../tasks/kinds.ts';
import { TaskDetail } from '../tasks/TaskDetail.tsx';
import { Elapsed } from '../ui/Elapsed.tsx';
import { formatDuration } from '../ui/format.ts';
import { useQuery } from '../ui/useQuery.ts';
import { ReadingContext } from './context.ts';
import { Disclosure } from './Disclosure.tsx';

const OUTCOME_ICONS = { completed: CircleCheck, failed: CircleAlert, stopped: CircleStop, lost: CircleAlert };

const toneOf = (task: TaskRecord) => (task.outcome ? toneOfEnd(task) : 'accent');

/** Fills in a task that began before the part of the log that is loaded. */
function useWhole(task: TaskRecord): TaskRecord & { title: string } {
  const { sessionId } = use(ReadingContext);
  const { data } = useQuery(async (): Promise<Partial<EndedTask> | undefined> => {
    if (task.title !== undefined) return undefined;
    const { tasks, ended } = await api.listTasks({ sessionId });
    return [...ended, ...tasks].findLast(({ id }) => id === task.id);
  }, [sessionId, task.id]);
  return { title: 'An earlier task', ...data, ...task };
}

function Detail({ task }: { task: TaskRecord }) {
  const { sessionId } = use(ReadingContext);
  if (task.kind === 'subagent') return <Markdown text={task.summary ?? 'It left no report.'} />;
  return <TaskDetail sessionId={sessionId} task={task} />;
}

const TaskLabel = ({ task }: { task: TaskRecord }) => (
  <>
    <span className="step-lead truncate">{task.title}</span>
    <span className="badge">{describeTaskState(task)}</span>
  </>
);

/** Stands where a task began, and shows how it is doing or how it ended. */
export function TaskRow({ item, task: known, steps }: { item: ItemOf<'work'>; task: TaskRecord; steps: ReactNode }) {
  const task = useWhole(known);
  const { kind = 'other', startedAt, endedAt } = task;
  const aside = startedAt !== undefined && kind !== 'schedule' && (
    <span className="step-time">{endedAt ? formatDuration(endedAt - startedAt) : <Elapsed since={startedAt} />}</span>
  );
  return (
    <Disclosure
      item={item}
      icon={TASK_KINDS[kind].icon}
      tone={toneOf(task)}
      label={<TaskLabel task={task} />}
      aside={aside}
    >
      {item.call && !task.command && <ToolDetail tool={item.call.tool} />}
      {steps}
      {kind !== 'subagent' && <Detail task={task} />}
    </Disclosure>
  );
}

export function TaskEndRow({ item }: { item: ItemOf<'task_end'> }) {
  const task = useWhole(item.task);
  const label = (
    <>
      {item.woke && <span className="step-woke">Woken by</span>}
      <TaskLabel task={task} />
    </>
  );
  return (
    <Disclosure
      item={item}
      icon={item.woke ? Zap : OUTCOME_ICONS[task.outcome ?? 'completed']}
      tone={toneOf(task)}
      label={label}
    >
      <Detail task={task} />
    </Disclosure>
  );
}

const TaskTitle = ({ task }: { task: TaskRecord }) => <span className="wake-title">{useWhole(task).title}</span>;

export function WakeRow({ item: { cause, tasks } }: { item: ItemOf<'wake'> }) {
  return (
    <p className="aside">
      {cause === 'schedule' ? <AlarmClock aria-hidden /> : <Zap aria-hidden />}
      <span>
        Woken by {tasks.length === 0 && (cause === 'schedule' ? 'a schedule' : 'background work')}
        {tasks.map((task) => (
          <TaskTitle key={task.id} task={task} />
        ))}
      </span>
    </p>
  );
}
