import * as z from 'zod';
import { waitingMessageSchema } from './messages.ts';
import { requestSchema } from './requests.ts';
import { settingsPatchSchema, settingsSchema } from './settings.ts';
import { endedTaskSchema, taskSchema } from './tasks.ts';
import { turnCauseSchema } from './turns.ts';

/** What the agent says that it is really using, defaults resolved. */
export const inForceSchema = settingsSchema.pick({ model: true, effort: true, permissionMode: true });

export const usageSchema = z.object({ costUsd: z.number(), inputTokens: z.number(), outputTokens: z.number() });
export const contextSchema = z.object({ usedTokens: z.number(), windowTokens: z.number().optional() });

export const usageLimitSchema = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warning', 'reached']),
  /** The share that is used, from 0 to 1. */
  used: z.number().optional(),
  resetsAt: z.number().optional(),
});

/** What ran while no server was up. */
export const absenceSchema = z.object({ turns: z.number(), tasksEnded: z.number(), costUsd: z.number() });

export const worktreeSchema = z.object({
  path: z.string(),
  branch: z.string(),
  /** The checkout that it was made from. */
  repository: z.string(),
  /** The commit that the branch began at. */
  base: z.string(),
});

/** The fold of a session's log. */
export const sessionStateSchema = z.object({
  id: z.string(),
  agent: z.string(),
  /** Empty until the first message gives it one. */
  title: z.string(),
  createdAt: z.number(),
  /** When a message was last stored, or a turn last ended. */
  updatedAt: z.number(),
  archived: z.boolean(),
  unread: z.boolean(),
  worktree: worktreeSchema.nullable(),
  settings: settingsSchema,
  /** A change that waits for the work to end. */
  pendingSettings: settingsPatchSchema.nullable(),
  inForce: inForceSchema,
  /** The agent's own process; null when parked. */
  pid: z.number().nullable(),
  /** The agent's own id for the conversation. */
  conversation: z.string().nullable(),
  turn: z.object({ id: z.string(), cause: turnCauseSchema, startedAt: z.number(), hasText: z.boolean() }).nullable(),
  messages: z.array(waitingMessageSchema),
  /** Live tasks, oldest first. */
  tasks: z.array(taskSchema),
  /** The last few that ended, oldest first. */
  endedTasks: z.array(endedTaskSchema),
  requests: z.array(requestSchema),
  /** For a short while: the agent is about to react to these tasks, or was stopped and must stay quiet. */
  expecting: z
    .discriminatedUnion('kind', [
      z.object({ kind: z.literal('wake'), taskIds: z.array(z.string()) }),
      z.object({ kind: z.literal('silence') }),
    ])
    .nullable(),
  usage: usageSchema,
  context: contextSchema.nullable(),
  limits: z.array(usageLimitSchema),
  /** Kept until a person has read the session. */
  absence: absenceSchema.nullable(),
});

export const sessionSchema = sessionStateSchema.extend({
  status: z.enum(['idle', 'working', 'background', 'needs_input']),
  /** The last event that this state includes. */
  lastEventId: z.number(),
  /** The machine that it runs on; absent for this one. */
  host: z.string().optional(),
});

export type SessionState = z.infer<typeof sessionStateSchema>;
export type Session = z.infer<typeof sessionSchema>;
export type SessionStatus = Session['status'];
export type UsageLimit = z.infer<typeof usageLimitSchema>;
export type Worktree = z.infer<typeof worktreeSchema>;
