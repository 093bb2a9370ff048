import { HoldfastError } from '../../protocol/errors.ts';
import type { SessionEvent } from '../../protocol/events.ts';
import { plural } from '../../protocol/format.ts';
import type { Session } from '../../protocol/session.ts';
import { advance, agentTasks } from '../../protocol/status.ts';
import type { Update } from '../../protocol/updates.ts';
import { suggest } from '../data-dir.ts';
import { shortId, type Target } from '../naming.ts';
import { printJson, tell, wantsJson } from '../output.ts';
import { Asker } from './asker.ts';
import { lifelineTo } from './lifeline.ts';
import { narrator } from './narrator.ts';
import { Screen } from './screen.ts';

const INTERRUPTED = 130;

export interface Following {
  /** Events to tell first. They end where the target's state stands. */
  history?: SessionEvent[];
  /** The caller's own message. */
  messageId?: string;
  /** Sees each new event, and gives those to tell now. */
  select?(event: SessionEvent): SessionEvent[];
  isOver(session: Session): boolean;
  signal?: AbortSignal;
}

/** Tells what happens from the target's state on, and asks what needs asking. Gives the session as it was at the end. */
export async function follow(target: Target, following: Following): Promise<Session> {
  const { history = [], messageId, select = (event) => [event], isOver, signal } = following;
  const { command, session: start } = target;
  const screen = new Screen();
  const { api, lost } = lifelineTo(target, (news) => screen.note(news));
  const asker = new Asker(target, screen);
  const narrate = wantsJson(command) ? printJson : narrator(screen, [...start.endedTasks, ...start.tasks], messageId);
  const leave = () => {
    screen.close();
    const [attach, stop] = ['attach', 'stop'].map((verb) => suggest(command, verb, shortId(start)));
    tell(`\nThe work goes on. \`${attach}\` comes back to it, and \`${stop}\` ends it.`);
    process.exit(INTERRUPTED);
  };
  const ending = new AbortController();
  for (const cause of [signal, lost]) cause?.addEventListener('abort', () => ending.abort(cause.reason));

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
    // Whatever ends this stream ends the session's too, which reports it.
    if (start.host) tellOutages(api.updates({ signal: ending.signal }), start.host, screen).catch(() => {});
    for await (const batch of api.events(
      { sessionId: start.id, after: start.lastEventId },
      { signal: ending.signal },
    )) {
      for (const event of batch.flatMap(select)) narrate(event);
      session = advance(session, batch);
      if (isOver(session)) return session;
      show();
    }
    ending.signal.throwIfAborted();
    throw new HoldfastError('not_found', `The session was deleted${start.host ? ', or its host removed' : ''}.`);
  } finally {
    ending.abort();
    await asker.close();
    screen.close();
    process.off('SIGINT', leave);
  }
}

/** A remote session's events only pause during a cut, which would otherwise look like an agent at work. */
async function tellOutages(updates: AsyncIterable<Update>, name: string, screen: Screen): Promise<void> {
  let wasOffline = false;
  for await (const update of updates) {
    const host = 'hosts' in update ? update.hosts.find((candidate) => candidate.name === name) : undefined;
    if (!host || host.state === 'connecting' || (host.state === 'offline') === wasOffline) continue;
    wasOffline = !wasOffline;
    screen.note(
      wasOffline ? `· ${name} is offline, and its work goes on. ${host.problem}` : `· ${name} is back`,
      'yellow',
    );
  }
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
