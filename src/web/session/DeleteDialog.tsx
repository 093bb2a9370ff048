import type { Session } from '../../protocol/session.ts';
import { isReplying } from '../../protocol/status.ts';
import { draftOf, EMPTY_DRAFT } from '../composer/drafts.ts';
import { api } from '../connection/api.ts';
import { currentSessionId, navigate } from '../connection/router.ts';
import { useSession } from '../connection/sessions.ts';
import { TaskNames } from '../tasks/TaskNames.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useAction } from '../ui/useAction.ts';
import { titleOf } from './labels.ts';

/** Follows the session, so that work which begins while it is open is named too. */
export function DeleteDialog({ session: asked, onClose }: { session: Session; onClose(): void }) {
  const session = useSession(asked.id) ?? asked;
  const { id: sessionId, tasks, worktree } = session;
  const { busy, error, run } = useAction();
  const ends = [isReplying(session) && 'the running reply', tasks.length > 0 && 'this work'].filter(Boolean);

  async function remove() {
    await api.deleteSession({ sessionId });
    draftOf(sessionId).set(EMPTY_DRAFT);
    onClose();
    if (currentSessionId() === sessionId) navigate('/', { replace: true });
  }

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" onClick={() => run(remove)}>
        {busy ? 'Deleting…' : ends.length > 0 ? 'End work and delete' : 'Delete'}
      </Button>
    </>
  );
  return (
    <Dialog title={`Delete “${titleOf(session)}”?`} onClose={onClose} actions={actions}>
      {error && <Notice>{error}</Notice>}
      <p>
        Its history is removed from Holdfast for good. {worktree && `Its worktree, ${worktree.path}, stays. `}
        {ends.length > 0 && `Deleting it also ends ${ends.join(' and ')}${tasks.length > 0 ? ':' : '.'}`}
      </p>
      <TaskNames tasks={tasks} />
    </Dialog>
  );
}
