import { api } from '../connection/api.ts';
import { useSession } from '../connection/sessions.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useQuery } from '../ui/useQuery.ts';
import { TaskList } from './TaskList.tsx';

export function TaskHistory({ sessionId, onClose }: { sessionId: string; onClose(): void }) {
  const session = useSession(sessionId);
  const { data, error } = useQuery(
    (signal) => api.listTasks({ sessionId }, { signal }),
    [sessionId, session?.endedTasks],
  );
  return (
    <Dialog title="Ended tasks" onClose={onClose} wide>
      {error && <Notice>{error.message}</Notice>}
      {session && data && <TaskList session={session} tasks={[]} ended={data.ended} />}
    </Dialog>
  );
}
