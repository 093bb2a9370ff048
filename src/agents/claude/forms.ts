// An MCP server's request for input, shown as questions.
import * as z from 'zod';
import type { AgentRequest, Answer } from '../../protocol/requests.ts';
import type { OpenAsk } from './memory.ts';

const text = z.string();
const field = z.object({ type: text, title: text, description: text, enum: z.array(text) }).partial();

const elicitation = z.object({
  mcp_server_name: text,
  message: text,
  url: text.optional(),
  requested_schema: z.object({ properties: z.record(text, field).optional() }).optional(),
});

export function formQuestions(id: string, raw: unknown): { request: AgentRequest; memo: OpenAsk } | undefined {
  const asked = elicitation.safeParse(raw).data;
  if (!asked) return undefined;
  const { mcp_server_name: name, message, url } = asked;
  const fields = Object.entries(asked.requested_schema?.properties ?? {});
  const memo: OpenAsk = { kind: 'form', types: Object.fromEntries(fields.map(([key, { type }]) => [key, type])) };
  if (fields.length === 0) {
    const tool = { id, name, kind: 'other', title: message, input: url ? { url } : undefined } as const;
    return { request: { id, kind: 'approval', tool }, memo };
  }
  const questions = fields.map(([key, { type, title, description, enum: choices }]) => ({
    id: key,
    header: `${name}: ${message}`,
    text: description ?? title ?? key,
    options: (choices ?? (type === 'boolean' ? ['Yes', 'No'] : [])).map((label) => ({ label })),
    multiple: type === 'array',
  }));
  return { request: { id, kind: 'question', questions }, memo };
}

export function formResult({ types }: Extract<OpenAsk, { kind: 'form' }>, { decision, answers = {} }: Answer) {
  if (decision === 'deny') return { action: 'decline' };
  const typed = Object.entries(answers).map(([key, values]) => {
    const [type, value = ''] = [types[key], values[0]];
    if (type === 'boolean') return [key, /^(y|yes|true)$/i.test(value)];
    if (type === 'number' || type === 'integer') return [key, Number(value)];
    return [key, type === 'array' ? values : value];
  });
  return { action: 'accept', content: Object.fromEntries(typed) };
}
