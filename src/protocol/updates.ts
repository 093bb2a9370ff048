import * as z from 'zod';
import { eventSchema } from './events.ts';
import { sessionSchema } from './session.ts';

export const hostSchema = z.object({
  name: z.string(),
  /** What `ssh` is given: `user@host`, or an alias from the user's config. */
  destination: z.string(),
  state: z.enum(['connecting', 'online', 'offline']),
  /** Why it is offline, and what to do. */
  problem: z.string().optional(),
});

/** One frame of the stream that carries every session. */
export const updateSchema = z.discriminatedUnion('type', [
  /** Always first, and after every reconnection. It replaces all that the client knew. */
  z.object({
    type: z.literal('snapshot'),
    sessions: z.array(sessionSchema),
    hosts: z.array(hostSchema),
    problem: z.string().nullable(),
  }),
  /** A new session, or the present state of one whose host is back. */
  z.object({ type: z.literal('session'), session: sessionSchema }),
  z.object({ type: z.literal('session.deleted'), sessionId: z.string() }),
  /** `after` is the id of the event before these. A client that holds less fetches the rest from the log. */
  z.object({ type: z.literal('events'), sessionId: z.string(), after: z.number(), events: z.array(eventSchema) }),
  z.object({ type: z.literal('hosts'), hosts: z.array(hostSchema) }),
  /** Storage has failed, or works again. */
  z.object({ type: z.literal('problem'), problem: z.string().nullable() }),
]);

export type Host = z.infer<typeof hostSchema>;
export type Update = z.infer<typeof updateSchema>;
