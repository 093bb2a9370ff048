import * as z from 'zod';

const fileEditSchema = z.union([
  /** `oldText` is empty for a file that is written whole. */
  z.object({ path: z.string(), oldText: z.string(), newText: z.string() }),
  /** The hunks of a unified diff. */
  z.object({ path: z.string(), patch: z.string() }),
]);

const todoSchema = z.object({ text: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) });

/** A tool call in terms that every agent shares. `kind` says which of the optional fields to show. */
export const toolCallSchema = z.object({
  id: z.string(),
  /** The agent's own name for the tool. */
  name: z.string(),
  kind: z.enum(['command', 'edit', 'read', 'search', 'fetch', 'todo', 'subagent', 'other']),
  /** One line: a description, a path, a pattern or an address. */
  title: z.string(),
  command: z.string().optional(),
  path: z.string().optional(),
  edits: z.array(fileEditSchema).optional(),
  todos: z.array(todoSchema).optional(),
  /** The arguments that the fields above do not carry. */
  input: z.record(z.string(), z.unknown()).optional(),
});

export const toolResultSchema = z.object({
  failed: z.boolean(),
  output: z.string(),
  /** `data` is base64. */
  images: z.array(z.object({ mediaType: z.string(), data: z.string() })).optional(),
});

export type FileEdit = z.infer<typeof fileEditSchema>;
export type Todo = z.infer<typeof todoSchema>;
export type ToolCall = z.infer<typeof toolCallSchema>;
export type ToolResult = z.infer<typeof toolResultSchema>;
