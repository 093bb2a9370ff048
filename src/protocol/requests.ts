import * as z from 'zod';
import { toolCallSchema } from './tools.ts';

const questionSchema = z.object({
  id: z.string(),
  header: z.string().optional(),
  text: z.string(),
  /** A person may always type an answer of their own instead. */
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
  multiple: z.boolean().optional(),
});

const asked = z.object({
  id: z.string(),
  /** The subagent that asks; absent for the main agent. */
  taskId: z.string().optional(),
  /** For a question or a plan: the tool call that does nothing but ask it. */
  toolId: z.string().optional(),
});

export const requestSchema = z.discriminatedUnion('kind', [
  asked.extend({
    kind: z.literal('approval'),
    tool: toolCallSchema,
    reason: z.string().optional(),
    /** What allowing "always" would permit from then on; absent when that is not on offer. */
    always: z.string().optional(),
  }),
  asked.extend({ kind: z.literal('question'), questions: z.array(questionSchema) }),
  /** `plan` is Markdown. */
  asked.extend({ kind: z.literal('plan'), plan: z.string() }),
]);

export const answerSchema = z.object({
  decision: z.enum(['allow', 'deny']),
  always: z.boolean().optional(),
  /** Told to the agent with a denial. */
  reason: z.string().max(100_000).optional(),
  /** For questions: the chosen labels or typed text, by question id. */
  answers: z.record(z.string(), z.array(z.string())).optional(),
});

export type Question = z.infer<typeof questionSchema>;
export type AgentRequest = z.infer<typeof requestSchema>;
export type Answer = z.infer<typeof answerSchema>;
