// A host is not trusted: nothing that it sends goes further without passing through here.
import * as z from 'zod';
import { HoldfastError } from '../../protocol/errors.ts';
import type { SessionEvent } from '../../protocol/events.ts';
import { LIMITS, nestsTooDeep } from '../../protocol/limits.ts';
import { taskSchema } from '../../protocol/tasks.ts';
import { plain } from './ssh-failure.ts';

/** A tool's input may nest to the limit, and lies some levels down in what carries it. */
const DEEPEST = LIMITS.nesting + 16;

export const badData = (what: string): HoldfastError =>
  new HoldfastError('unreachable', `The host sent data that Holdfast cannot accept: ${plain(what)}`);

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  if (nestsTooDeep(value, DEEPEST)) throw badData('it nests too deep');
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message } = { path: [], message: '' }] = error.issues;
  throw badData([...path, ` ${message}`].join('.'));
}

/** Folding a `session.created` gives a session the id that the event names. */
export function checkOwner(sessionId: string, events: SessionEvent[]): void {
  if (events.some((event) => event.type === 'session.created' && event.sessionId !== sessionId)) {
    throw badData("another session's event");
  }
}

const detailsSchema = z.object({
  delivery: z.enum(['not_sent', 'unknown']).optional().catch('unknown'),
  tasks: z.array(taskSchema).optional().catch(undefined),
});

/** Passes on a host's refusal, except that it may not tell a page that its own sign-in has failed. */
export function checkedError(error: unknown): unknown {
  if (!(error instanceof HoldfastError)) return error;
  const code = error.code === 'unauthorized' ? 'unreachable' : error.code;
  return new HoldfastError(code, error.message.slice(0, 20_000), detailsSchema.parse(error));
}
