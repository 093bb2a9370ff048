import type { Input } from '../protocol/api.ts';
import { HoldfastError } from '../protocol/errors.ts';
import { createWorktree } from '../workspace/worktrees.ts';
import { findAdapter } from './agent/agent-list.ts';
import { adoptEnvironment } from './agent/environment.ts';
import { trustedFolder } from './folders.ts';
import { noteOrigin } from './history/origins.ts';
import type { LiveSession } from './session/live-session.ts';
import type { Sessions } from './sessions.ts';
import { planChange } from './settings/settings-change.ts';
import { prepare } from './settings/settings-commands.ts';

export async function createSession(sessions: Sessions, input: Input<'createSession'>): Promise<LiveSession> {
  const { context } = sessions;
  const { settings, trust, title, environment } = input;
  const adapter = findAdapter(context, input.agent);
  if (settings.cwd === undefined)
    throw new HoldfastError('invalid_request', 'settings.cwd: give the folder to work in');
  const cwd = trustedFolder(context, settings.cwd, trust);
  const { next } = planChange(context, adapter, { cwd }, settings);
  const made = input.worktree ? await createWorktree(cwd, title) : undefined;
  // It holds the same files as the folder that is trusted.
  if (made) context.store.trust(made.cwd);
  const session = sessions.create(adapter.id, { ...next, cwd: made?.cwd ?? next.cwd }, (created) => {
    if (made) created.journal.emit({ type: 'session.updated', change: { worktree: made.worktree } });
    adoptEnvironment(created, environment);
    if (title) created.journal.emit({ type: 'session.updated', change: { title } });
  });
  const noted = noteOrigin(session);
  prepare(session);
  await noted;
  return session;
}
