import { type Origin, originOf } from '../../workspace/base.ts';
import type { LiveSession } from '../session/live-session.ts';

/** Where git stood when the session came to its present folder. The first call for a folder notes it. */
export async function originIn(session: LiveSession): Promise<Origin> {
  const { journal, state } = session;
  const { cwd } = state.settings;
  const known = journal.records.get('origins')?.[cwd];
  if (known) return known;
  const origin = await originOf(cwd);
  session.ended.throwIfAborted();
  journal.step(() => journal.records.set('origins', { [cwd]: origin, ...journal.records.get('origins') }));
  return origin;
}

/** Whatever keeps this from working will be reported when someone asks for the changes. */
export const noteOrigin = (session: LiveSession): Promise<unknown> => originIn(session).catch(() => {});
