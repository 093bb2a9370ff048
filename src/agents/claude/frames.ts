// The parts of Claude Code's output that Holdfast reads. A frame that does not fit is skipped.
import * as z from 'zod';

const text = z.string();
const maybeText = text.nullish().transform((value) => value ?? undefined);
const count = z.number().nullish();
const fields = z.record(text, z.unknown());

/** A block of a kind that is not listed becomes null, and does not spoil its neighbours. */
const blocks = <Block extends z.ZodType>(block: Block) => z.array(block.nullable().catch(null));

const textBlock = z.object({ type: z.literal('text'), text });
const imageBlock = z.object({ type: z.literal('image'), source: z.object({ media_type: text, data: text }) });

export const toolResultBlock = z.object({
  type: z.literal('tool_result'),
  tool_use_id: text,
  is_error: z.boolean().optional(),
  content: z.union([text, blocks(z.union([textBlock, imageBlock]))]).optional(),
});

const assistantBlock = z.discriminatedUnion('type', [
  textBlock,
  z.object({ type: z.literal('thinking'), thinking: text }),
  z.object({ type: z.literal('tool_use'), id: text, name: text, input: fields }),
]);

const tokens = z.object({ input_tokens: count, cache_read_input_tokens: count, cache_creation_input_tokens: count });

const streamEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('content_block_delta'),
    delta: z.object({ text: text.optional(), thinking: text.optional() }),
  }),
  z.object({ type: z.literal('content_block_start'), content_block: z.object({ type: text }) }),
  z.object({ type: z.literal('message_start'), message: z.object({ id: text, usage: tokens.optional() }) }),
]);

const modelUsage = z.record(
  text,
  z.object({
    costUSD: z.number(),
    inputTokens: z.number(),
    outputTokens: z.number(),
    cacheReadInputTokens: z.number(),
    cacheCreationInputTokens: z.number(),
    contextWindow: count,
  }),
);

const speaker = { uuid: maybeText, parent_tool_use_id: maybeText, agent_id: maybeText };
const taskRun = { task_id: text, run_id: maybeText };

const taskEntry = z.object({
  ...taskRun,
  task_type: maybeText,
  description: text,
  parent_task_id: maybeText,
  ambient: z.boolean().optional(),
  start_time: count,
});

/** By `subtype` for a `system` frame, and by `type` for the others. */
export const FRAMES = {
  stream_event: z.object({ parent_tool_use_id: maybeText, event: streamEvent }),
  assistant: z.object({
    ...speaker,
    error: maybeText,
    message: z.object({ id: maybeText, content: blocks(assistantBlock) }),
  }),
  user: z.object({
    ...speaker,
    message: z.object({ content: blocks(toolResultBlock) }),
    tool_use_result: fields.optional().catch(undefined),
  }),
  command_lifecycle: z.object({ command_uuid: text, state: text, wakeup_source: maybeText }),
  result: z.object({
    is_error: z.boolean().catch(false),
    result: maybeText.catch(undefined),
    errors: z.array(text).catch([]),
    terminal_reason: maybeText,
    startup_failure_reason: maybeText,
    model_usage_since_last_result: modelUsage.catch({}),
  }),
  rate_limit_event: z.object({
    rate_limit_info: z.object({ status: text, rateLimitType: maybeText, utilization: count, resetsAt: count }),
  }),
  conversation_reset: z.object({}),

  control_request: z.object({ request_id: text, request: z.looseObject({ subtype: text }) }),
  control_cancel_request: z.object({ request_id: text }),
  control_response: z.object({
    response: z.object({ subtype: text, request_id: text, response: fields.nullish(), error: maybeText }),
  }),

  init: z.object({ session_id: text }),
  status: z.object({ status: maybeText, permissionMode: maybeText }),
  api_retry: z.object({ attempt: z.number(), max_retries: z.number(), retry_delay_ms: z.number(), error: text }),
  compact_boundary: z.object({ compact_metadata: z.object({ pre_tokens: z.number(), post_tokens: count }) }),
  informational: z.object({ content: text, level: text }),
  local_command_output: z.object({ content: text }),
  model_refusal_fallback: z.object({ content: text }),

  background_tasks_changed: z.object({ tasks: z.array(taskEntry) }),
  task_started: taskEntry.extend({ tool_use_id: maybeText, is_backgrounded: z.boolean().optional() }),
  task_progress: z.object({ ...taskRun, description: text, summary: maybeText }),
  task_updated: z.object({
    ...taskRun,
    patch: z.object({ status: maybeText, description: maybeText, error: maybeText }),
  }),
  task_notification: z.object({ ...taskRun, status: text, summary: maybeText, output_file: maybeText }),
};

export type FrameName = keyof typeof FRAMES;
export type Frame<Name extends FrameName> = z.output<(typeof FRAMES)[Name]>;
export type Readers<Names extends FrameName = FrameName> = { [Name in Names]: (frame: Frame<Name>) => void };
export type TaskEntry = z.output<typeof taskEntry>;
export type ToolResultBlock = z.output<typeof toolResultBlock>;

export function dispatch(readers: Readers, raw: Record<string, unknown>): void {
  const name = (raw.type === 'system' ? raw.subtype : raw.type) as FrameName;
  if (typeof name !== 'string' || !Object.hasOwn(FRAMES, name)) return;
  const parsed = FRAMES[name].safeParse(raw);
  if (parsed.success) readers[name](parsed.data as never);
}
