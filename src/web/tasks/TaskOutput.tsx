import { useState } from 'react';
import type { TaskRecord } from '../../protocol/transcript-items.ts';
import { Output } from '../transcript/Output.tsx';
import { useTaskOutput } from './useTaskOutput.ts';

const NEAR_END_PX = 8;

/** Follows the end of a task's output, and holds still while a person reads further up. */
export function TaskOutput({ sessionId, task }: { sessionId: string; task: TaskRecord }) {
  const isLive = !task.outcome;
  const { text, error } = useTaskOutput(sessionId, task.id, isLive);
  const [held, setHeld] = useState<string>();
  const nothing = task.kind === 'process' ? 'A leftover’s output is not captured' : `No output${isLive ? ' yet' : ''}`;
  const note = error ?? (text === undefined ? 'Loading…' : !text && nothing);
  return (
    <div
      className="sheet task-output"
      role="log"
      aria-live="off"
      aria-label={`Output of ${task.title}`}
      // A box that starts at its end has a negative `scrollTop` anywhere else.
      onScrollCapture={({ target }) =>
        setHeld((target as Element).scrollTop < -NEAR_END_PX ? (held ?? text) : undefined)
      }
    >
      {text && <Output text={held ?? text} tail />}
      {note && <p className="sheet output-none">{note}</p>}
    </div>
  );
}
