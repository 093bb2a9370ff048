import * as z from 'zod';
import { attachmentSchema, waitingMessageSchema } from './messages.ts';
import { answerSchema, requestSchema } from './requests.ts';
import {
  absenceSchema,
  contextSchema,
  inForceSchema,
  sessionStateSchema,
  usageLimitSchema,
  usageSchema,
} from './session.ts';
import { settingsPatchSchema } from './settings.ts';
import { taskEndSchema, taskSchema } from './tasks.ts';
import { toolCallSchema, toolResultSchema } from './tools.ts';
import { turnCauseSchema, turnErrorSchema, turnOutcomeSchema } from './turns.ts';

/** Every event has its place in the log (`id`, rising, with gaps) and its time (`at`). */
const event = <const Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), id: z.number(), at: z.number(), ...shape });

const text = z.string();
const messageId = z.string();
const taskId = z.string();
const turnId = z.string();

/** Present on a subagent's activity: its task, and the tool call that started it. */
const actor = { taskId: taskId.optional(), parentToolId: z.string().optional() };

const labels = sessionStateSchema.pick({ title: true, archived: true, unread: true, worktree: true }).partial();
const taskChange = taskSchema.omit({ id: true, startedAt: true }).extend(taskEndSchema.shape).partial();

export const eventSchema = z.discriminatedUnion('type', [
  event('session.created', {
    sessionId: z.string(),
    ...sessionStateSchema.pick({ agent: true, settings: true }).shape,
  }),
  event('session.updated', { change: labels }),
  /** A person pressed Stop. Turns that the agent starts in the next moments are ended too. */
  event('session.stopped', {}),
  /** What the session was `expecting` did not come. */
  event('session.settled', {}),
  event('session.attached', { absence: absenceSchema }),

  event('settings.changed', { change: settingsPatchSchema, by: z.enum(['user', 'agent']) }),
  event('settings.deferred', { change: settingsPatchSchema.nullable() }),
  event('settings.reported', { inForce: inForceSchema }),

  event('process.started', { pid: z.number() }),
  event('process.ended', { reason: z.enum(['parked', 'replaced', 'ended', 'exited']), detail: text.optional() }),
  event('conversation.changed', { conversation: z.string().nullable() }),

  /** A new message, or a new version of one that waits. */
  event('message.stored', { message: waitingMessageSchema }),
  event('message.sent', { messageId }),
  event('message.held', { messageId, reason: text }),
  event('message.removed', { messageId }),
  /** The agent took it into the open turn. `anchor` is the agent's own name for it, for rewinding. */
  event('message.taken', { messageId, text, attachments: z.array(attachmentSchema), anchor: z.string().optional() }),

  /** `taskIds` names the tasks that woke the agent, where that is known. */
  event('turn.started', { turnId, cause: turnCauseSchema, taskIds: z.array(taskId).optional() }),
  /** `anchor` is the agent's own name for this point in the conversation, for forking. */
  event('turn.ended', {
    turnId,
    status: turnOutcomeSchema,
    error: turnErrorSchema.optional(),
    anchor: z.string().optional(),
  }),

  /** The main agent's words. Joined, they equal the turn's text. */
  event('text.delta', { text }),
  event('thinking.delta', { text }),
  /** A subagent's words, to be joined in the same way. */
  event('subagent.text', { text, ...actor }),
  /** Sent again for the same call when the agent learns more about it. */
  event('tool.started', { tool: toolCallSchema, ...actor }),
  /** A call with no such event ends with its turn, its subagent or its process. */
  event('tool.ended', { toolId: z.string(), result: toolResultSchema, ...actor }),

  event('task.started', { task: taskSchema }),
  /** May follow `task.ended`, with details of the end that came late. */
  event('task.updated', { taskId, change: taskChange }),
  event('task.stopping', { taskId }),
  event('task.stop_failed', { taskId, message: text }),
  /** `wakes` says that the agent is expected to react. */
  event('task.ended', { taskId, ...taskEndSchema.shape, wakes: z.boolean() }),

  event('request.opened', { request: requestSchema }),
  /** With no `answer` it expired, and `reason` says why. */
  event('request.closed', { requestId: z.string(), answer: answerSchema.optional(), reason: text.optional() }),

  /** `spent` adds to the session's totals; `context` replaces the last reading. */
  event('usage.reported', { spent: usageSchema.optional(), context: contextSchema.optional() }),
  event('limit.reported', { limit: usageLimitSchema }),
  event('notice', { kind: z.enum(['info', 'warning', 'error', 'retry', 'compaction']), text }),
]);

export type SessionEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>;

type WithoutPlace<Event> = Event extends unknown ? Omit<Event, 'id' | 'at'> : never;

/** An event before the log has given it a place. */
export type NewEvent = WithoutPlace<SessionEvent>;
