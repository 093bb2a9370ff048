import { HoldfastError } from '../../protocol/errors.ts';
import type { Session } from '../../protocol/session.ts';
import type { ItemOf } from '../../protocol/transcript-items.ts';
import { api } from '../connection/api.ts';
import { navigate, sessionPath } from '../connection/router.ts';
import { addSession } from '../connection/sessions.ts';
import { ask, openLazyDialog } from '../ui/Dialog.tsx';
import { download } from '../ui/download.ts';
import { toast, toastError } from '../ui/toast.tsx';

export interface TurnAddress {
  sessionId: string;
  turnId: string;
}

export function goTo(session: Session): void {
  addSession(session);
  navigate(sessionPath(session.id));
}

export async function forkAfter(turn: TurnAddress): Promise<void> {
  goTo(await api.forkSession({ ...turn, at: 'after' }));
  toast('Forked. The original session goes on as it was.');
}

export const editAndResend = (turn: TurnAddress, message: ItemOf<'message'>): void =>
  openLazyDialog(import('./EditDialog.tsx'), ({ EditDialog }, close) => (
    <EditDialog turn={turn} message={message} onClose={close} />
  ));

export const rewindFiles = (turn: TurnAddress): void =>
  openLazyDialog(import('./RewindDialog.tsx'), ({ RewindDialog }, close) => (
    <RewindDialog turn={turn} onClose={close} />
  ));

export const openImport = (): void =>
  openLazyDialog(import('./ImportDialog.tsx'), ({ ImportDialog }, close) => <ImportDialog onClose={close} />);

export const showTerminalCommand = (session: Session): void =>
  openLazyDialog(import('./TerminalDialog.tsx'), ({ TerminalDialog }, close) => (
    <TerminalDialog session={session} onClose={close} />
  ));

export function exportSession({ id }: Session, format: 'markdown' | 'json'): void {
  api.exportSession({ sessionId: id, format }).then(({ fileName, text }) => download(fileName, text), toastError);
}

export const removeWorktree = (session: Session): void => void confirmAndRemove(session).catch(toastError);

async function confirmAndRemove({ id: sessionId, worktree }: Session) {
  const confirm = (title: string, body: string, label: string) =>
    ask({ title, body: <p>{body}</p>, choices: [{ value: true, label, variant: 'danger' }] });
  const what = `This deletes ${worktree?.path} and the branch ${worktree?.branch}. The conversation stays.`;
  if (!(await confirm('Remove the worktree?', what, 'Remove'))) return;
  try {
    await api.removeWorktree({ sessionId });
  } catch (error) {
    if (!(error instanceof HoldfastError) || error.code !== 'would_lose_work') throw error;
    if (!(await confirm('Discard its work?', error.message, 'Discard and remove'))) return;
    await api.removeWorktree({ sessionId, force: true });
  }
  toast('Removed the worktree.');
}
