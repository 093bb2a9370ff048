import { OctagonX } from 'lucide-react';
import type { Session } from '../../protocol/session.ts';
import { agentTasks } from '../../protocol/status.ts';
import { stopAll } from '../session/actions.ts';
import { Button } from '../ui/Button.tsx';

export function StopAll({ session }: { session: Session }) {
  const stoppable = agentTasks(session).length;
  if (stoppable === 0) return null;
  const spared = session.tasks.length > stoppable ? ' Leftover processes stay.' : '';
  return (
    <Button
      variant="ghost"
      className="stop-all"
      icon={OctagonX}
      title={`End the reply and every background task.${spared}`}
      onClick={() => stopAll(session)}
    >
      Stop all
    </Button>
  );
}
