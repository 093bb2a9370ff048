import type { Input } from '../../protocol/api.ts';
import type { Session } from '../../protocol/session.ts';
import { isReplying } from '../../protocol/status.ts';
import { draftOf, EMPTY_DRAFT } from '../composer/drafts.ts';
import { api } from '../connection/api.ts';
import { navigate } from '../connection/router.ts';
import { currentSession } from '../connection/sessions.ts';
import { TaskNames } from '../tasks/TaskNames.tsx';
import { ask } from '../ui/Dialog.tsx';
import { toastError } from '../ui/toast.tsx';
import { titleOf } from './labels.ts';

export const interrupt = ({ id }: Session): void => void api.interrupt({ sessionId: id }).catch(toastError);

export const stopAll = ({ id }: Session): void => void api.stop({ sessionId: id }).catch(toastError);

export const relabel = ({ id }: Session, labels: Omit<Input<'updateSession'>, 'sessionId'>): void =>
  void api.updateSession({ sessionId: id, ...labels }).catch(toastError);

export async function deleteSession(session: Session): Promise<void> {
  const { id: sessionId, tasks, worktree } = session;
  const ends = [isReplying(session) && 'the running reply', tasks.length > 0 && 'this work'].filter(Boolean);
  const confirmed = await ask({
    title: `Delete “${titleOf(session)}”?`,
    body: (
      <>
        <p>
          Its history is removed from Holdfast for good. {worktree && `Its worktree, ${worktree.path}, stays. `}
          {ends.length > 0 && `Deleting it also ends ${ends.join(' and ')}${tasks.length > 0 ? ':' : '.'}`}
        </p>
        <TaskNames tasks={tasks} />
      </>
    ),
    choices: [{ value: true, label: ends.length > 0 ? 'End work and delete' : 'Delete', variant: 'danger' }],
  });
  if (!confirmed) return;
  const isShown = currentSession()?.id === sessionId;
  try {
    await api.deleteSession({ sessionId });
    draftOf(sessionId).set(EMPTY_DRAFT);
    if (isShown) navigate('/', { replace: true });
  } catch (error) {
    toastError(error);
  }
}
