import { createClient } from '../../client/client.ts';
import { nodeTransport } from '../../client/node-transport.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import type { SessionEvent } from '../../protocol/events.ts';
import { plural } from '../../protocol/format.ts';
import type { Session } from '../../protocol/session.ts';
import { advance, agentTasks } from '../../protocol/status.ts';
import { readAddress } from '../../server/address.ts';
import { suggest } from '../data-dir.ts';
import { shortId, type Target } from '../naming.ts';
import { printJson, tell, wantsJson } from '../output.ts';
import { Asker } from './asker.ts';
import { narrator } from './narrator.ts';
import { Screen } from './screen.ts';

const RECONNECT_FOR_MS = 60_000;
const INTERRUPTED = 130;

export interface Following {
  /** Events to tell first. They end where the target's state stands. */
  history?: SessionEvent[];
  /** The caller's own message. */
  messageId?: string;
  /** Sees each new event, and says whether to tell it. */
  shows?(event: SessionEvent): boolean;
  isOver(session: Session): boolean;
  signal?: AbortSignal;
}

/** Tells what happens from the target's state on, and asks what needs asking. Gives the session as it was at the end. */
export async function follow(target: Target, following: Following): Promise<Session> {
  const { history = [], messageId, shows = () => true, isOver, signal } = following;
  const { command, session: start } = target;
  const screen = new Screen();
  const asker = new Asker(target, screen);
  const narrate = wantsJson(command) ? printJson : narrator(screen, [...start.endedTasks, ...start.tasks], messageId);
  const comeBack = `\`${suggest(command, 'attach', shortId(start))}\` comes back to it`;
  const leave = () => {
    screen.close();
    tell(`\nThe work goes on. ${comeBack}, and \`${suggest(command, 'stop', shortId(start))}\` ends it.`);
    process.exit(INTERRUPTED);
  };

  let session = start;
  const show = () => {
    asker.update(session.requests);
    screen.status(describeWait(session), session.status === 'background');
  };
  process.on('SIGINT', leave);
  try {
    for (const event of history) narrate(event);
    if (isOver(session)) return session;
    show();
    for await (const batch of eventsOf(target, screen, comeBack, signal)) {
      for (const event of batch) if (shows(event)) narrate(event);
      session = advance(session, batch);
      if (isOver(session)) return session;
      show();
    }
    signal?.throwIfAborted();
    throw new HoldfastError('not_found', 'The session was deleted.');
  } finally {
    await asker.close();
    screen.close();
    process.off('SIGINT', leave);
  }
}

/** Outlasts a restart of the server, but does not wait for ever for one that is gone. */
async function* eventsOf({ server, session }: Target, screen: Screen, comeBack: string, signal?: AbortSignal) {
  const gone = new AbortController();
  const isDown = () => readAddress(server.dataDir)?.isDown;
  let patience: NodeJS.Timeout | undefined;
  const onConnection = (connected: boolean) => {
    if (connected) {
      clearTimeout(patience);
      patience = undefined;
    } else if (isDown()) gone.abort();
    else if (!patience) {
      screen.note('· The connection dropped. Trying again…');
      patience = setTimeout(() => gone.abort(), RECONNECT_FOR_MS).unref();
    }
  };
  signal?.addEventListener('abort', () => gone.abort());
  const { api } = createClient({ token: server.token, transport: nodeTransport(server.connect), onConnection });
  yield* api.events({ sessionId: session.id, after: session.lastEventId }, { signal: gone.signal });
  if (!gone.signal.aborted || signal?.aborted) return;
  if (isDown()) throw new HoldfastError('unreachable', 'Holdfast was shut down, and all its work was ended.');
  throw new HoldfastError('unreachable', `The session cannot be reached. Its work goes on, and ${comeBack}.`);
}

export function describeTasks(session: Session): string {
  const titles = agentTasks(session).map(({ title }) => title);
  return titles.length > 0 ? `${plural(titles.length, 'background task')}: ${titles.join(', ')}` : '';
}

function describeWait(session: Session): string {
  const tasks = describeTasks(session);
  if (session.status === 'background' && tasks) return `Waiting on ${tasks}`;
  if (session.status === 'background') return 'Waiting for the agent to react';
  return session.status === 'working' ? `Working…${tasks && ` with ${tasks}`}` : '';
}
