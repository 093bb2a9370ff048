import * as z from 'zod';
import { LIMITS, nestsTooDeep } from '../../protocol/limits.ts';
import type { ToolCall, ToolResult } from '../../protocol/tools.ts';
import type { ToolResultBlock } from './frames.ts';

type View = Omit<ToolCall, 'id' | 'name'>;
type Fields = Record<string, unknown>;

const text = z.string();

/** Gives nothing when the model's arguments do not fit. The rest of them are kept, since an approval must show all. */
const view =
  <Shape extends z.ZodRawShape>(shape: Shape, describe: (input: z.output<z.ZodObject<Shape>>) => View) =>
  (input: Fields): View | undefined => {
    const parsed = z.object(shape).safeParse(input);
    if (!parsed.success) return undefined;
    const rest = Object.entries(input).filter(([key]) => !(key in shape));
    return { ...describe(parsed.data), input: rest.length > 0 ? Object.fromEntries(rest) : undefined };
  };

const firstLine = (value: string) => value.trimStart().slice(0, 200).split('\n')[0] ?? '';

const command = view({ command: text, description: text.optional() }, ({ command, description }) => ({
  kind: 'command',
  title: firstLine(description ?? command),
  command,
}));
const search = view({ pattern: text, path: text.optional() }, ({ pattern, path }) => ({
  kind: 'search',
  title: pattern,
  path,
}));
const edit = (path: string, oldText: string, newText: string): View => ({
  kind: 'edit',
  title: path,
  path,
  edits: [{ path, oldText, newText }],
});
const replacement = view({ file_path: text, old_string: text, new_string: text }, (input) =>
  edit(input.file_path, input.old_string, input.new_string),
);
const todo = z.object({ content: text, status: z.enum(['pending', 'in_progress', 'completed']) });

const VIEWS = new Map(
  Object.entries({
    Bash: command,
    Monitor: command,
    Glob: search,
    Grep: search,
    Read: view({ file_path: text }, ({ file_path }) => ({ kind: 'read', title: file_path, path: file_path })),
    Write: view({ file_path: text, content: text }, ({ file_path, content }) => edit(file_path, '', content)),
    // Claude Code adds `replace_all: false` to every plain edit.
    Edit: ({ replace_all, ...input }: Fields) => replacement(replace_all ? { ...input, replace_all } : input),
    WebFetch: view({ url: text }, ({ url }) => ({ kind: 'fetch', title: url })),
    WebSearch: view({ query: text }, ({ query }) => ({ kind: 'search', title: query })),
    Agent: view({ description: text }, ({ description }) => ({ kind: 'subagent', title: description })),
    TodoWrite: view({ todos: z.array(todo) }, ({ todos }) => ({
      kind: 'todo',
      title: 'To-do list',
      todos: todos.map(({ content, status }) => ({ text: content, status })),
    })),
    TaskCreate: view({ subject: text }, ({ subject }) => ({
      kind: 'todo',
      title: subject,
      todos: [{ text: subject, status: 'pending' }],
    })),
  }),
);

export function describeTool(id: string, name: string, given: Fields): ToolCall {
  const input = nestsTooDeep(given) ? { omitted: `The input nests more than ${LIMITS.nesting} levels deep.` } : given;
  const title = typeof input.description === 'string' ? firstLine(input.description) : name;
  return { id, name, ...(VIEWS.get(name)?.(input) ?? { kind: 'other', title, input }) };
}

export function describeResult({ content = '', is_error: failed = false }: ToolResultBlock): ToolResult {
  if (typeof content === 'string') return { failed, output: content };
  const output = content.flatMap((block) => (block?.type === 'text' ? block.text : [])).join('\n');
  const images = content.flatMap((block) =>
    block?.type === 'image' ? { mediaType: block.source.media_type, data: block.source.data } : [],
  );
  return { failed, output, images: images.length > 0 ? images : undefined };
}
