import {
  Archive,
  ArchiveRestore,
  Braces,
  Download,
  FileDiff,
  GitBranch,
  History,
  OctagonX,
  Pencil,
  ShieldQuestion,
  SlidersHorizontal,
  Square,
  SquareTerminal,
  TextCursorInput,
  Trash2,
} from 'lucide-react';
import type { Session } from '../../protocol/session.ts';
import { hasWork, isReplying } from '../../protocol/status.ts';
import { changesOpen } from '../app/panes.ts';
import { focusComposer } from '../composer/drafts.ts';
import { api } from '../connection/api.ts';
import { exportSession, removeWorktree, showTerminalCommand } from '../history/actions.tsx';
import { focusRequest } from '../requests/OpenRequests.tsx';
import { interrupt, relabel, stopAll } from '../session/actions.ts';
import { DeleteDialog } from '../session/DeleteDialog.tsx';
import { RenameDialog } from '../session/RenameDialog.tsx';
import { changeSettings } from '../settings/change-settings.tsx';
import { openSettings } from '../settings/open-settings.tsx';
import { TaskHistory } from '../tasks/TaskHistory.tsx';
import { openDialog } from '../ui/Dialog.tsx';
import { toastError } from '../ui/toast.tsx';
import type { Command } from './page-commands.tsx';

interface SessionCommand extends Omit<Command, 'run'> {
  /** Absent for a command that is always on offer. */
  when?(session: Session): unknown;
  run(session: Session): void;
}

function showSettings(session: Session) {
  const { id: sessionId, settings, pid } = session;
  api.getOffer({ sessionId }).then((offer) => {
    openSettings({ offer, settings, live: pid !== null, onSave: (change) => changeSettings(session, change) });
  }, toastError);
}

export const sessionCommands = {
  interrupt: { label: 'Stop reply', icon: Square, keys: 'Escape', when: isReplying, run: interrupt },
  stop: { label: 'Stop all', icon: OctagonX, when: hasWork, run: stopAll },
  request: {
    label: 'Go to the open request',
    icon: ShieldQuestion,
    keys: 'Mod+.',
    when: ({ requests }) => requests.length,
    run: focusRequest,
  },
  write: { label: 'Write a message', icon: TextCursorInput, keys: 'Mod+I', run: focusComposer },
  changes: {
    label: 'Show or hide changes',
    icon: FileDiff,
    keys: 'Mod+D',
    run: () => changesOpen.set(!changesOpen.get()),
  },
  settings: { label: 'Session settings', icon: SlidersHorizontal, keys: 'Mod+,', run: showSettings },
  rename: {
    label: 'Rename',
    icon: Pencil,
    run: (session) => openDialog((close) => <RenameDialog session={session} onClose={close} />),
  },
  endedTasks: {
    label: 'Ended tasks',
    icon: History,
    when: ({ endedTasks }) => endedTasks.length,
    run: ({ id }) => openDialog((close) => <TaskHistory sessionId={id} onClose={close} />),
  },
  terminal: {
    label: 'Continue in a terminal',
    icon: SquareTerminal,
    when: ({ conversation }) => conversation,
    run: showTerminalCommand,
  },
  markdown: { label: 'Export as Markdown', icon: Download, run: (session) => exportSession(session, 'markdown') },
  json: { label: 'Export as JSON', icon: Braces, run: (session) => exportSession(session, 'json') },
  archive: {
    label: 'Archive',
    icon: Archive,
    when: ({ archived }) => !archived,
    run: (session) => relabel(session, { archived: true }),
  },
  unarchive: {
    label: 'Unarchive',
    icon: ArchiveRestore,
    when: ({ archived }) => archived,
    run: (session) => relabel(session, { archived: false }),
  },
  removeWorktree: { label: 'Remove worktree', icon: GitBranch, when: ({ worktree }) => worktree, run: removeWorktree },
  delete: {
    label: 'Delete',
    icon: Trash2,
    danger: true,
    run: (session) => openDialog((close) => <DeleteDialog session={session} onClose={close} />),
  },
} satisfies Record<string, SessionCommand>;

/** The commands that apply to a session as it stands. */
export const commandsFor = (session: Session, commands: SessionCommand[] = Object.values(sessionCommands)): Command[] =>
  commands
    .filter(({ when }) => !when || when(session))
    .map((command) => ({ ...command, run: () => command.run(session) }));

const MENU: (keyof typeof sessionCommands)[][] = [
  ['rename', 'settings', 'endedTasks'],
  ['terminal', 'markdown', 'json'],
  ['archive', 'unarchive', 'removeWorktree', 'delete'],
];

export const menuCommands = (session: Session): Command[][] =>
  MENU.map((names) =>
    commandsFor(
      session,
      names.map((name) => sessionCommands[name]),
    ),
  );
