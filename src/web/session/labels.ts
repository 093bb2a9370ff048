import type { Session } from '../../protocol/session.ts';

export const titleOf = ({ title }: Session): string => title || 'New session';

/** A worktree belongs with the checkout that it was made from. */
export const projectFolderOf = ({ worktree, settings }: Session): string => worktree?.repository ?? settings.cwd;
