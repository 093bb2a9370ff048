import './tasks.css';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { Session } from '../../protocol/session.ts';
import { describeTaskState } from '../../protocol/transcript-wording.ts';
import { useIsOffline } from '../connection/sessions.ts';
import { Button } from '../ui/Button.tsx';
import { toneOfEnd } from './kinds.ts';
import { StopAll } from './StopAll.tsx';
import { TaskList } from './TaskList.tsx';

export function TaskCard({ session }: { session: Session }) {
  const [folded, setFolded] = useState(false);
  const [withEnded, setWithEnded] = useState(false);
  const offline = useIsOffline(session);
  const { tasks, endedTasks } = session;
  if (tasks.length === 0) return null;
  const lastEnded = endedTasks.at(-1);

  return (
    <section className="task-card panel" aria-label="Background tasks">
      <div className="task-card-heading">
        <button type="button" className="row grow" aria-expanded={!folded} onClick={() => setFolded(!folded)}>
          {folded ? <ChevronRight aria-hidden /> : <ChevronDown aria-hidden />}
          <b className="truncate">
            {tasks.length} {offline ? 'last seen running' : 'running in the background'}
          </b>
        </button>
        {lastEnded && !folded && (
          <Button
            variant="ghost"
            className="task-card-ended"
            title={`${lastEnded.title}: ${describeTaskState(lastEnded)}`}
            data-tone={toneOfEnd(lastEnded)}
            aria-pressed={withEnded}
            onClick={() => setWithEnded(!withEnded)}
          >
            Show ended
          </Button>
        )}
        <StopAll session={session} />
      </div>
      {!folded && <TaskList session={session} tasks={tasks} ended={withEnded ? endedTasks : []} />}
    </section>
  );
}
