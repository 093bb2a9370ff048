import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { messageOf } from '../../protocol/errors.ts';
import type { Session } from '../../protocol/session.ts';
import type { EndedTask, Task } from '../../protocol/tasks.ts';
import { api } from '../connection/api.ts';
import { AnsiText } from '../content/AnsiText.tsx';
import { Command } from '../content/ToolDetail.tsx';
import { SubagentSteps } from '../transcript/SubagentSteps.tsx';

const POLL_MS = 500;
const CHARACTERS_KEPT = 100_000;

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

function useOutput(sessionId: string, taskId: string, live: boolean) {
  const [output, setOutput] = useState<{ text?: string; error?: string }>({});
  useEffect(() => {
    const reading = new AbortController();
    let timer: ReturnType<typeof setTimeout>;
    let after: number | undefined;
    let text = '';
    async function read() {
      try {
        const fresh = await api.getTaskOutput({ sessionId, taskId, after }, { signal: reading.signal });
        text = (text + fresh.text).slice(-CHARACTERS_KEPT);
        after = fresh.end;
        setOutput((last) => (last.text === text && !last.error ? last : { text }));
      } catch (error) {
        if (!reading.signal.aborted) setOutput({ text, error: messageOf(error) });
      }
      if (live && !reading.signal.aborted) readSoon();
    }
    function readSoon() {
      timer = setTimeout(() => (document.hidden ? readSoon() : read()), POLL_MS);
    }
    void read();
    return () => {
      reading.abort();
      clearTimeout(timer);
    };
  }, [sessionId, taskId, live]);
  return output;
}

function Output({ sessionId, task, live }: { sessionId: string; task: Task; live: boolean }) {
  const { text, error } = useOutput(sessionId, task.id, live);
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
      {text && <AnsiText text={text} />}
      {(error || !text) && <p className="field-hint">{error ?? (text === undefined ? 'Loading…' : nothing)}</p>}
    </div>
  );
}
