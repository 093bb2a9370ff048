import type { Input } from '../../protocol/api.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { SettingsPatch } from '../../protocol/settings.ts';
import { hideSecrets } from '../../protocol/settings-patch.ts';
import { hasWork } from '../../protocol/status.ts';
import type { LiveSession } from '../session/live-session.ts';
import { holdQueue } from '../session/stopping.ts';
import { checkEffort, patchOf, planChange, type SettingsChange } from './settings-change.ts';
import { needingNewProcess, putInForce, recordChange } from './switching.ts';

export const plan = (session: LiveSession, patch: SettingsPatch = {}): SettingsChange =>
  planChange(session.context, session.adapter, session.settings, patch, session.journal.records.get('pendingSettings'));

export function changeSettings(session: LiveSession, { settings, ifWorkRuns }: Input<'changeSettings'>): Promise<void> {
  return session.inOrder(async () => {
    const change = plan(session, settings);
    checkEffort(change, session.journal.records.get('offer'), session.state.inForce.model);
    const isBlocked = needingNewProcess(session, change).length > 0 && hasWork(session.state);
    if (isBlocked && ifWorkRuns === 'defer') {
      return setPending(session, { ...session.journal.records.get('pendingSettings'), ...patchOf(change) });
    }
    if (isBlocked && ifWorkRuns === 'stop') {
      holdQueue(session, 'The work was stopped for a change of settings.');
      await session.process?.end('replaced');
    }
    await applyNow(session, change, () => dropFromPending(session, settings));
  });
}

/** Starts the session's process ahead of its next message. If that fails, the message will say why. */
export function prepare(session: LiveSession): void {
  const start = async () => {
    if (session.journal.records.get('terminal') === 'expected') return;
    if (!session.process && session.context.pool.hasRoom) await putInForce(session, plan(session));
  };
  session.inOrder(start).catch(() => {});
}

/** Call it in the session's lane. */
export async function applyPending(session: LiveSession): Promise<void> {
  const pending = session.journal.records.get('pendingSettings');
  if (!pending || hasWork(session.state)) return;
  try {
    await applyNow(session, plan(session, pending), () => setPending(session, null));
  } catch (error) {
    session.ended.throwIfAborted();
    session.journal.step(() => {
      setPending(session, null);
      const text = `The change that waited for the work to end was not applied. ${messageOf(error)}`;
      session.journal.emit({ type: 'notice', kind: 'error', text });
    });
  }
}

export function setPending({ journal }: LiveSession, patch: SettingsPatch | null): void {
  journal.step(() => {
    if (!patch && !journal.state.pendingSettings) return;
    journal.records.set('pendingSettings', patch);
    journal.emit({ type: 'settings.deferred', change: patch && hideSecrets(patch) });
  });
}

/** A parked session is started, so that its agent judges the change, unless that would take another's slot. */
async function applyNow(session: LiveSession, change: SettingsChange, alongside: () => void): Promise<void> {
  if (change.names.length > 0 && (session.process || session.context.pool.hasRoom)) {
    return putInForce(session, change, alongside);
  }
  session.journal.step(() => {
    recordChange(session, change);
    alongside();
  });
}

/** A newer choice for a setting must not be undone by an older one that still waits. */
function dropFromPending(session: LiveSession, newer: SettingsPatch): void {
  const pending = Object.entries(session.journal.records.get('pendingSettings') ?? {});
  const rest = pending.filter(([name]) => !(name in newer));
  if (rest.length < pending.length) setPending(session, rest.length > 0 ? Object.fromEntries(rest) : null);
}
