import * as z from 'zod';
import { ERROR_CODES, type ErrorCode } from './errors.ts';

export const errorCodeSchema = z.enum(Object.keys(ERROR_CODES) as ErrorCode[]);
export const turnCauseSchema = z.enum(['user', 'task', 'schedule']);
export const turnOutcomeSchema = z.enum(['completed', 'interrupted', 'failed']);

export const turnErrorSchema = z.object({
  code: errorCodeSchema,
  message: z.string(),
  /** For `usage_limit`: when the limit resets. */
  resetsAt: z.number().optional(),
});

export const turnSchema = z.object({
  id: z.string(),
  cause: turnCauseSchema,
  status: z.enum(['running', ...turnOutcomeSchema.options]),
  messageIds: z.array(z.string()),
  /** What the main agent has said in it so far. */
  text: z.string(),
  startedAt: z.number(),
  endedAt: z.number().optional(),
  error: turnErrorSchema.optional(),
});

export type Turn = z.infer<typeof turnSchema>;
export type TurnCause = Turn['cause'];
export type TurnError = z.infer<typeof turnErrorSchema>;
