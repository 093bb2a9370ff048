// The SDK exports no validators, so these cover the fields that Holdfast reads, and its types check their names.
import type { PermissionOptionKind, SessionUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod';

const optional = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const text = optional(z.string());

/** The protocol grows by new kinds of item, and a reader must skip those that it does not know. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(z.unknown())
    .transform((items) => items.flatMap((entry) => item.safeParse(entry).data ?? []) as z.output<Item>[]);

const contentSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image'), data: z.string(), mimeType: z.string() }),
  z.object({ type: z.literal('resource_link'), uri: z.string() }),
  z.object({ type: z.literal('resource'), resource: z.object({ uri: z.string(), text }) }),
]);

const toolContentSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('content'), content: contentSchema }),
  z.object({ type: z.literal('diff'), path: z.string(), oldText: text, newText: z.string() }),
]);

const toolUpdateSchema = z.object({
  toolCallId: z.string(),
  name: text,
  title: text,
  kind: text,
  status: text,
  content: optional(listOf(toolContentSchema)),
  locations: optional(listOf(z.object({ path: z.string() }))),
  rawInput: optional(z.record(z.string(), z.unknown())),
});

export const todosSchema = listOf(
  z.object({ content: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) }),
);

const described = { name: z.string(), description: text };
const selectValue = z.object({ value: z.string(), ...described });

const configOptionsSchema = listOf(
  z.object({
    id: z.string(),
    category: z.string(),
    currentValue: z.string(),
    options: listOf(z.union([selectValue, z.object({ options: listOf(selectValue) })])),
  }),
);

/** The answer to any call that opens or configures a session. `modes` and `models` came before `configOptions`. */
export const sessionSchema = z.object({
  sessionId: text,
  configOptions: optional(configOptionsSchema),
  modes: optional(
    z.object({ currentModeId: z.string(), availableModes: listOf(z.object({ id: z.string(), ...described })) }),
  ),
  models: optional(
    z.object({ currentModelId: z.string(), availableModels: listOf(z.object({ modelId: z.string(), ...described })) }),
  ),
});

export const greetingSchema = z.object({
  protocolVersion: z.number(),
  agentInfo: optional(z.object({ version: text })),
  agentCapabilities: optional(
    z.object({
      loadSession: optional(z.boolean()),
      promptCapabilities: optional(z.object({ image: optional(z.boolean()) })),
      sessionCapabilities: optional(z.object({ resume: optional(z.object({})), list: optional(z.object({})) })),
    }),
  ),
});

export const sessionListSchema = z.object({ sessions: z.array(z.object({ sessionId: z.string() })), nextCursor: text });

const update = <const Name extends SessionUpdate['sessionUpdate'], Shape extends z.ZodRawShape>(
  name: Name,
  shape: Shape,
) => z.object({ sessionUpdate: z.literal(name), ...shape });

const chunk = { content: contentSchema, messageId: text };

export const notificationSchema = z.object({
  sessionId: z.string(),
  update: z.discriminatedUnion('sessionUpdate', [
    update('agent_message_chunk', chunk),
    update('agent_thought_chunk', chunk),
    update('tool_call', toolUpdateSchema.shape),
    update('tool_call_update', toolUpdateSchema.shape),
    update('plan', { entries: todosSchema }),
    update('notice', {
      severity: z.enum(['info', 'warning', 'error']).catch('info'),
      title: z.string(),
      description: text,
    }),
    update('usage_update', {
      used: z.number(),
      size: z.number(),
      cost: optional(z.object({ amount: z.number(), currency: z.literal('USD') })),
    }),
    update('available_commands_update', { availableCommands: listOf(z.object(described)) }),
    update('config_option_update', { configOptions: configOptionsSchema }),
    update('current_mode_update', { currentModeId: z.string() }),
  ]),
});

const OPTION_KINDS = ['allow_once', 'allow_always', 'reject_once', 'reject_always'] satisfies PermissionOptionKind[];

export const permissionRequestSchema = z.object({
  toolCall: toolUpdateSchema,
  options: listOf(z.object({ optionId: z.string(), name: z.string(), kind: z.enum(OPTION_KINDS) })),
});

export const cancelledRequestSchema = z.object({ requestId: z.union([z.string(), z.number()]) });

export const promptResultSchema = z
  .object({ stopReason: text, usage: optional(z.object({ inputTokens: z.number(), outputTokens: z.number() })) })
  .catch({});

export type Content = z.infer<typeof contentSchema>;
export type ToolUpdate = z.infer<typeof toolUpdateSchema>;
export type SessionReport = z.infer<typeof sessionSchema>;
export type Update = z.infer<typeof notificationSchema>['update'];
export type PermissionOption = z.infer<typeof permissionRequestSchema>['options'][number];
