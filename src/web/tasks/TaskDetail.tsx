import { useLayoutEffect, useRef } from 'react';
import type { Session } from '../../protocol/session.ts';
import type { EndedTask, Task } from '../../protocol/tasks.ts';
import { AnsiText } from '../content/AnsiText.tsx';
import { Command } from '../content/ToolDetail.tsx';
import { SubagentSteps } from '../transcript/SubagentSteps.tsx';
import { useTaskOutput } from './useTaskOutput.ts';

const CHARACTERS_SHOWN = 100_000;

export function TaskDetail({ session, task }: { session: Session; task: Task | EndedTask }) {
  const ended = 'outcome' in task;
  return (
    <div className="task-detail">
      {task.command && <Command command={task.command} />}
      {task.kind === 'subagent' ? (
        <SubagentSteps session={session} taskId={task.id} />
      ) : (
        <>
          {ended && task.summary && <p className="field-hint">{task.summary}</p>}
          {task.kind !== 'schedule' && <Output sessionId={session.id} task={task} live={!ended} />}
        </>
      )}
    </div>
  );
}

function Output({ sessionId, task, live }: { sessionId: string; task: Task; live: boolean }) {
  const { text, error } = useTaskOutput(sessionId, task.id, live);
  const box = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (text && follows.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);

  const nothing = task.kind === 'process' ? 'A leftover’s output is not captured.' : `No output${live ? ' yet' : ''}.`;
  return (
    <div
      ref={box}
      className="task-output"
      role="log"
      aria-live="off"
      aria-label={`Output of ${task.title}`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        follows.current = scrollHeight - scrollTop - clientHeight < 24;
      }}
    >
      {text && <AnsiText text={text.slice(-CHARACTERS_SHOWN)} />}
      {(error || !text) && <p className="field-hint">{error ?? (text === undefined ? 'Loading…' : nothing)}</p>}
    </div>
  );
}
