import * as z from 'zod';
import { itemSchema, turnSchema } from './items.ts';

const text = z.string();
const threadId = text;
const notification = <const Method extends string, Shape extends z.ZodRawShape>(methods: Method[], shape: Shape) =>
  z.object({ method: z.literal(methods), params: z.object(shape) });

const delta = { threadId, itemId: text, delta: text };
const tokens = z.object({ totalTokens: z.number(), inputTokens: z.number(), outputTokens: z.number() });
const tokenUsage = z.object({ total: tokens, last: tokens, modelContextWindow: z.number().nullish() });
const limitWindow = z.object({
  usedPercent: z.number(),
  windowDurationMins: z.number().nullish(),
  /** Epoch seconds. */
  resetsAt: z.number().nullish(),
});
const rateLimits = z.object({
  limitName: text.nullish(),
  primary: limitWindow.nullish(),
  secondary: limitWindow.nullish(),
});

export const notificationSchema = z.discriminatedUnion('method', [
  notification(['turn/started'], { threadId, turn: z.object({ id: text }) }),
  notification(['turn/completed'], { threadId, turn: turnSchema }),
  notification(['turn/plan/updated'], { threadId, plan: z.array(z.object({ step: text, status: text })) }),
  notification(['item/started'], { threadId, item: itemSchema }),
  notification(['item/completed'], { threadId, item: itemSchema }),
  notification(['item/agentMessage/delta', 'item/plan/delta'], delta),
  notification(['item/reasoning/summaryTextDelta', 'item/reasoning/textDelta'], delta),
  notification(['item/reasoning/summaryPartAdded'], { threadId, summaryIndex: z.number() }),
  notification(['item/commandExecution/outputDelta'], delta),
  notification(['thread/status/changed'], { threadId, status: z.object({ type: text }) }),
  notification(['thread/tokenUsage/updated'], { threadId, tokenUsage }),
  notification(['thread/goal/updated', 'thread/goal/cleared'], {
    threadId,
    goal: z.object({ objective: text, status: text }).optional(),
  }),
  notification(['mcpServer/startupStatus/updated'], { threadId: threadId.nullish(), error: text.nullish() }),
  notification(['account/rateLimits/updated'], { rateLimits }),
  notification(['serverRequest/resolved'], { requestId: text.or(z.number()) }),
  notification(['error'], { threadId, error: z.object({ message: text }), willRetry: z.boolean() }),
  notification(['warning'], { message: text }),
]);

export type Notification = z.infer<typeof notificationSchema>;
export type TokenUsage = z.infer<typeof tokenUsage>;
export type RateLimits = z.infer<typeof rateLimits>;
