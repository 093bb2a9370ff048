import { useMemo } from 'react';
import type { Session } from '../../protocol/session.ts';
import { ReadingContext } from './context.ts';
import { Steps } from './Row.tsx';
import { useLog } from './useLog.ts';

/** What one subagent has done so far, live. */
export function SubagentSteps({ session, taskId }: { session: Session; taskId: string }) {
  const {
    id: sessionId,
    settings: { cwd },
  } = session;
  const [{ fold, opened, hasOlder, error }, log] = useLog(sessionId, { taskId });
  const reading = useMemo(() => ({ sessionId, cwd, toggled: new Map() }), [sessionId, cwd]);
  const steps = fold.stepsOf(taskId);
  if (steps.length === 0 && !hasOlder)
    return <p className="muted">{error ?? (opened ? 'No steps yet' : 'Loading…')}</p>;
  return (
    <ReadingContext value={reading}>
      <Steps steps={steps} loadEarlier={hasOlder ? () => log.loadOlder() : undefined} />
    </ReadingContext>
  );
}
