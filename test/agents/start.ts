import { eventOf, startRuntimeRig, startServerRig } from '../rig.ts';
import type { Profile } from './types.ts';

const opened = async (rig, { adapter, unasked }: Profile, settings = unasked) => ({
  rig,
  session: await rig.open(settings, adapter.id),
});

/** A session in a runtime in this process. With no `settings`, its commands run unasked. */
export const start = async (agent: Profile, settings?, options?) =>
  opened(await startRuntimeRig(options), agent, settings);

/** A session behind the built server. */
export const startServed = async (agent: Profile, settings?) => opened(await startServerRig(), agent, settings);

export const nextRequest = async (session) => (await session.until(({ requests }) => requests.length > 0)).requests[0];

export const nextTask = async (session, kind) =>
  (await session.until(({ tasks }) => tasks.some((task) => task.kind === kind))).tasks.find(
    (task) => task.kind === kind,
  );

export const said = (session, text) => eventOf(session, 'text.delta', (event) => event.text.includes(text));

/** Each turn's cause and text, once all work is done. */
export async function story(session) {
  await session.idle();
  return (await session.turns()).map(({ cause, text }) => `${cause}: ${text}`);
}
