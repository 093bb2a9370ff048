import { nestsTooDeep } from '../../protocol/limits.ts';
import type { Todo, ToolCall, ToolResult } from '../../protocol/tools.ts';
import { type Content, type ToolUpdate, todosSchema } from './frames.ts';
import type { AcpLink } from './memory.ts';

const KINDS = new Map<string | undefined, ToolCall['kind']>([
  ['execute', 'command'],
  ['edit', 'edit'],
  ['delete', 'edit'],
  ['move', 'edit'],
  ['read', 'read'],
  ['search', 'search'],
  ['fetch', 'fetch'],
]);

/** Output so far is remembered only in case the last update carries none. */
const OUTPUT_KEPT = 16_000;

export function textOf(content: Content): string {
  if (content.type === 'text') return content.text;
  if (content.type === 'resource') return content.resource.text ?? content.resource.uri;
  return content.type === 'resource_link' ? content.uri : '';
}

const blocksOf = ({ content = [] }: ToolUpdate) =>
  content.flatMap((item) => (item.type === 'content' ? item.content : []));

export const outputOf = (update: ToolUpdate): string => blocksOf(update).map(textOf).filter(Boolean).join('\n');

export const toTodos = (entries: { content: string; status: Todo['status'] }[]): Todo[] =>
  entries.map(({ content, status }) => ({ text: content, status }));

const stringOr = (value: unknown, otherwise?: string) => (typeof value === 'string' ? value : otherwise);

/** The call as it stands after an update, which holds only the fields that changed. */
export function describeTool(update: ToolUpdate, known?: ToolCall): ToolCall {
  const { command, description, todos: rawTodos, ...input } = update.rawInput ?? {};
  const entries = todosSchema.safeParse(rawTodos).data;
  const todos = entries?.length ? toTodos(entries) : known?.todos;
  const kind = todos ? 'todo' : (KINDS.get(update.kind) ?? known?.kind ?? 'other');
  const diffs = update.content?.flatMap((item) => (item.type === 'diff' ? item : [])) ?? [];
  const edits = diffs.map(({ path, oldText = '', newText }) => ({ path, oldText, newText }));
  const title = stringOr(description, update.title ?? known?.title) ?? 'Tool';
  const ownFields = kind === 'command' || kind === 'todo' || edits.length > 0 || known?.edits;
  const shownInput = ownFields || nestsTooDeep(input) ? undefined : (update.rawInput ?? known?.input);
  return {
    id: update.toolCallId,
    name: update.name ?? known?.name ?? update.title ?? kind,
    kind,
    title,
    command: kind === 'command' ? (stringOr(command, known?.command) ?? update.title) : undefined,
    path: kind === 'command' ? undefined : (update.locations?.[0]?.path ?? known?.path),
    edits: edits.length > 0 ? edits : known?.edits,
    todos,
    input: shownInput,
  };
}

function resultOf(update: ToolUpdate, earlierOutput = ''): ToolResult {
  const images = blocksOf(update).flatMap((block) =>
    block.type === 'image' ? { mediaType: block.mimeType, data: block.data } : [],
  );
  return {
    failed: update.status === 'failed',
    output: update.content ? outputOf(update) : earlierOutput,
    images: images.length > 0 ? images : undefined,
  };
}

export const hasEnded = ({ status }: ToolUpdate): boolean => status === 'completed' || status === 'failed';

/** Logs what is new in an update. Agents repeat updates, and those log nothing. */
export function trackTool(link: AcpLink, update: ToolUpdate): ToolCall {
  const { tools } = link.memory;
  const id = update.toolCallId;
  const known = tools[id];
  // The title that comes with the end is often a summary of the result.
  const call = describeTool(known && hasEnded(update) ? { ...update, title: undefined } : update, known?.call);
  if (JSON.stringify(call) !== JSON.stringify(known?.call)) link.emit({ type: 'tool.started', tool: call });
  if (hasEnded(update)) {
    link.emit({ type: 'tool.ended', toolId: id, result: resultOf(update, known?.output) });
    delete tools[id];
  } else {
    tools[id] = { call, output: update.content ? outputOf(update).slice(-OUTPUT_KEPT) : known?.output };
  }
  return call;
}
