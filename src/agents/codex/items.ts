import * as z from 'zod';

const text = z.string();
const item = <const Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), id: text, ...shape });

const fileChange = z.object({ path: text, kind: z.object({ type: text, move_path: text.nullish() }), diff: text });
const mcpContent = z.object({ type: text, text: text.optional(), data: text.optional(), mimeType: text.optional() });

const knownItem = z.discriminatedUnion('type', [
  item('userMessage', { clientId: text.nullish(), content: z.array(z.object({ text: text.optional() })) }),
  item('agentMessage', { text }),
  item('plan', { text }),
  item('reasoning', { summary: z.array(text) }),
  item('commandExecution', {
    command: text,
    status: text,
    /** Codex's handle on the process, not a pid. A command that needed approval has none until it ends. */
    processId: text.nullish(),
    aggregatedOutput: text.nullish(),
    exitCode: z.number().nullish(),
  }),
  item('fileChange', { status: text, changes: z.array(fileChange) }),
  item('mcpToolCall', {
    server: text,
    tool: text,
    status: text,
    arguments: z.record(text, z.unknown()).optional().catch(undefined),
    result: z.object({ content: z.array(mcpContent) }).nullish(),
    error: z.object({ message: text }).nullish(),
  }),
  item('collabAgentToolCall', { tool: text, status: text, prompt: text.nullish(), receiverThreadIds: z.array(text) }),
  item('subAgentActivity', { kind: text, agentThreadId: text, agentPath: text }),
  item('webSearch', { query: text }),
  item('imageView', { path: text }),
  item('contextCompaction', {}),
]);

/** One entry of a Codex thread. A kind that Holdfast does not show becomes `unknown`. */
export const itemSchema = knownItem.or(z.unknown().transform(() => ({ type: 'unknown', id: '' }) as const));

export const turnSchema = z.object({
  id: text,
  status: z.enum(['completed', 'interrupted', 'failed']).catch('interrupted'),
  error: z.object({ message: text, codexErrorInfo: z.unknown().optional() }).nullish(),
  /** Epoch seconds. */
  startedAt: z.number().nullish(),
  completedAt: z.number().nullish(),
  /** In a notification, the last message alone. */
  items: z.array(itemSchema),
});

export type Item = z.infer<typeof itemSchema>;
export type ItemOf<Type extends Item['type']> = Extract<Item, { type: Type }>;
export type CodexTurn = z.infer<typeof turnSchema>;
