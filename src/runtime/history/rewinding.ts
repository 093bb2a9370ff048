import type { Input } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { isReplying } from '../../protocol/status.ts';
import type { Rewind } from '../../protocol/workspace.ts';
import type { LiveSession } from '../session/live-session.ts';
import { plan } from '../settings/settings-commands.ts';
import { putInForce } from '../settings/switching.ts';
import { takeBack } from './terminal.ts';

const REWIND_TIMEOUT_MS = 60_000;

/** An agent backs files up at each of the user's messages. */
function anchorOfTurn({ journal }: LiveSession, turnId: string): string {
  const opening = journal.store.turns.opening(turnId);
  if (!opening) throw new HoldfastError('not_found', `This session has no turn ${turnId}.`);
  if (opening.cause !== 'user')
    throw new HoldfastError('conflict', 'Files can be rewound only to one of your messages.');
  if (opening.anchor) return opening.anchor;
  throw new HoldfastError(
    'conflict',
    'This session has no backups from that turn. In a fork, rewind from the original.',
  );
}

export function rewindFiles(session: LiveSession, { turnId, preview = false }: Input<'rewindFiles'>): Promise<Rewind> {
  return session.inOrder(async () => {
    const { adapter } = session;
    const unsupported = new HoldfastError('unsupported', `${adapter.name} cannot rewind its file edits.`);
    if (!adapter.capabilities.rewindFiles) throw unsupported;
    const anchor = anchorOfTurn(session, turnId);
    await takeBack(session);
    if (!session.process) await putInForce(session, plan(session));
    if (!preview && isReplying(session.state)) {
      throw new HoldfastError('conflict', `${adapter.name} may be editing those files. Wait for its reply, or end it.`);
    }
    const call = session.process?.driver.rewindFiles?.(anchor, preview);
    if (!call) throw unsupported;
    const rewind = await session.answerTo('the rewind', call, REWIND_TIMEOUT_MS);
    if (!preview) session.journal.emit({ type: 'notice', kind: 'info', text: 'You rewound the file edits.' });
    return rewind;
  });
}
