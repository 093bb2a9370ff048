import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { HoldfastError } from '../protocol/errors.ts';
import type { SessionState, Worktree } from '../protocol/session.ts';
import { holds } from '../workspace/paths.ts';
import { assertNothingToLose, removeWorktree } from '../workspace/worktrees.ts';
import { parkOrRefuse } from './agent/pool.ts';
import type { LiveSession } from './session/live-session.ts';
import type { Sessions } from './sessions.ts';
import { recordChange } from './settings/switching.ts';

const worksIn = ({ settings }: SessionState, { path }: Worktree) => holds(path, settings.cwd);

/** Moves a session to the same folder of the main checkout, so that its conversation can go on. */
function leave(session: LiveSession, worktree: Worktree): void {
  const { journal, state, settings } = session;
  const counterpart = join(worktree.repository, relative(worktree.path, settings.cwd));
  const cwd = existsSync(counterpart) ? counterpart : worktree.repository;
  journal.step(() => {
    if (worksIn(state, worktree)) recordChange(session, { next: { ...settings, cwd }, names: ['cwd'] });
    if (state.worktree?.path === worktree.path) journal.emit({ type: 'session.updated', change: { worktree: null } });
  });
}

/** `force` discards files and commits. Nothing makes it end work that runs there, in any session. */
export async function removeWorktreeOf(sessions: Sessions, session: LiveSession, force = false): Promise<void> {
  const { worktree } = session.state;
  if (!worktree) throw new HoldfastError('not_found', 'This session has no worktree.');
  const others = sessions.context.store
    .sessions()
    .filter((other) => other.id !== session.id && (worksIn(other, worktree) || other.worktree?.path === worktree.path))
    .map(({ id }) => sessions.get(id));
  const vacate = async (user: LiveSession) => {
    if (worksIn(user.state, worktree)) await parkOrRefuse(user, 'The worktree cannot be removed');
  };

  if (!force) await assertNothingToLose(worktree);
  // One lane at a time: a session that waits for a slot holds its own while it asks for another's.
  for (const other of others) await other.inOrder(() => vacate(other));
  await session.inOrder(async () => {
    await vacate(session);
    await removeWorktree(worktree, force);
    leave(session, worktree);
  });
  for (const other of others) await other.inOrder(() => leave(other, worktree));
}
