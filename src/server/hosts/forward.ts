import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Abortable, Input, Output, RuntimeOperationName } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { eventSchema, type SessionEvent } from '../../protocol/events.ts';
import { runtimeOperations } from '../../protocol/operations.ts';
import { type Session, sessionSchema } from '../../protocol/session.ts';
import { badData, checked, checkedError, checkOwner } from './checks.ts';
import type { RemoteHost } from './remote-host.ts';
import { overSsh } from './ssh-command.ts';

/** How long a send that was cut off waits for the link, to learn what became of it. */
const RESEND_WITHIN_MS = 15_000;
/** Lets a host notice that its link has dropped before it is asked again. */
const PAUSE_MS = 200;

const CREATING: RuntimeOperationName[] = ['createSession', 'forkSession', 'importConversation'];

const eventsSchema = z.array(eventSchema);

type Fields = { sessionId?: string; host?: string; environment?: unknown };
type Call = (input: object, options: Abortable) => Promise<unknown>;
type Amendments = {
  [Name in RuntimeOperationName]?: (answer: Output<Name>, host: RemoteHost, sessionId: string) => Output<Name>;
};

/** What the schemas cannot say: an answer may concern only the host's own sessions, and do nothing on this machine. */
const AMENDMENTS: Amendments = {
  deleteSession(answer, { mirror }, sessionId) {
    mirror.remove(sessionId);
    return answer;
  },
  getLog(answer, _, sessionId) {
    checkOwner(sessionId, answer.events);
    return answer;
  },
  search: ({ results }, { mirror }) => ({ results: results.filter(({ sessionId }) => mirror.sessions.has(sessionId)) }),
  listConversations: ({ conversations }, { mirror }) => ({
    conversations: conversations.map(({ sessionId = '', ...rest }) =>
      mirror.sessions.has(sessionId) ? { ...rest, sessionId } : rest,
    ),
  }),
  exportSession: ({ fileName, text }) => ({ fileName: basename(fileName).replace(/^\.+|\p{Cc}/gu, '_'), text }),
  getTerminalCommand: ({ command }, { address }) => ({ command: overSsh(address, command) }),
};

/** Runs an operation on a host. The caller's environment describes this machine, and holds its secrets, so it stays. */
export async function forward<Name extends RuntimeOperationName>(
  host: RemoteHost,
  name: Name,
  input: Input<Name>,
  options: Abortable,
): Promise<Output<Name>> {
  const { host: _, environment, ...fields } = input as Fields;
  const { output } = runtimeOperations[name];
  const given = await (host.api[name] as Call)(fields, options).catch((error) => Promise.reject(checkedError(error)));
  const answer = checked(output, given) as Output<Name>;
  if (output === sessionSchema) {
    return (await stamped(
      host,
      answer as Session,
      CREATING.includes(name) ? undefined : fields.sessionId,
    )) as Output<Name>;
  }
  return AMENDMENTS[name]?.(answer, host, fields.sessionId ?? '') ?? answer;
}

async function stamped({ mirror, address }: RemoteHost, session: Session, askedFor?: string): Promise<Session> {
  // The answer may overtake the stream, and the caller's next call must find its way.
  if (askedFor === undefined && !mirror.sessions.has(session.id)) await mirror.admit([session]);
  const isOwn = askedFor === undefined ? mirror.sessions.has(session.id) : session.id === askedFor;
  if (!isOwn) throw badData("another session's id. If one machine is listed under two names, remove the later one");
  return { ...session, host: address.name };
}

const wasCut = (error: unknown) => error instanceof HoldfastError && error.code === 'unreachable';

/** A send whose answer was lost goes again under the same id, which the host takes only once. */
export async function forwardSend(host: RemoteHost, input: Input<'sendMessage'>, options: Abortable) {
  const message = { ...input, id: input.id ?? randomUUID() };
  let doubt: HoldfastError | undefined;
  let patience: AbortSignal | undefined;
  for (;;) {
    const mayArrive = host.summary.state === 'online';
    try {
      await forward(host, 'sendMessage', message, options);
      return { id: message.id.toLowerCase() };
    } catch (cause) {
      const error = HoldfastError.from(cause).withDelivery(mayArrive ? 'unknown' : 'not_sent');
      if (error.delivery === 'unknown') doubt = error;
      if (!doubt || !wasCut(error)) throw error;
    }
    patience ??= AbortSignal.timeout(RESEND_WITHIN_MS);
    await backOnline(host, patience).catch(() => Promise.reject(doubt));
  }
}

async function backOnline(host: RemoteHost, signal?: AbortSignal): Promise<void> {
  await sleep(PAUSE_MS, undefined, { signal });
  await host.online(signal);
}

/** Waits through a cut, and goes on from the last event that it gave. */
export async function* forwardEvents(host: RemoteHost, sessionId: string, after: number, { signal }: Abortable) {
  let seen = after;
  while (host.mirror.sessions.has(sessionId)) {
    try {
      for await (const batch of host.api.events({ sessionId, after: seen }, { signal })) {
        const events = checkedEvents(host, sessionId, seen, batch);
        seen = events.at(-1)?.id ?? seen;
        yield events;
      }
      return;
    } catch (error) {
      if (!wasCut(error)) throw checkedError(error);
    }
    try {
      await backOnline(host, signal);
    } catch {
      return;
    }
  }
}

/** A bad event would come again with each new request, so it costs the link, which has a backoff and shows its problem. */
function checkedEvents(host: RemoteHost, sessionId: string, after: number, batch: unknown): SessionEvent[] {
  try {
    const events = checked(eventsSchema, batch);
    checkOwner(sessionId, events);
    if (events.some(({ id }, index) => id <= (events[index - 1]?.id ?? after))) throw badData('events out of order');
    return events;
  } catch (error) {
    host.drop(error);
    throw error;
  }
}
