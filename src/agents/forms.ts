// An MCP server's request for input, shown as questions.
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { HoldfastError } from '../protocol/errors.ts';
import type { Answer, Question } from '../protocol/requests.ts';

const text = z.string().nullish();
const titled = z.array(z.object({ const: z.string(), title: text })).nullish();
const choices = z.object({ enum: z.array(z.string()).nullish(), oneOf: titled, anyOf: titled });
const field = choices.extend({ type: text, title: text, description: text, items: choices.nullish() });

/** The JSON Schema that a server sends. */
export const formSchema = z.object({ properties: z.record(z.string(), field).default({}) });

type Form = z.infer<typeof formSchema>;

/** Each field's JSON type, which is all that must be remembered to answer. */
export type FieldTypes = Record<string, string>;

export const fieldTypesOf = ({ properties }: Form): FieldTypes =>
  Object.fromEntries(Object.entries(properties).map(([id, { type }]) => [id, type ?? 'string']));

function optionsOf({ type, items, ...own }: z.infer<typeof field>): Question['options'] {
  if (type === 'boolean') return [{ label: 'Yes' }, { label: 'No' }];
  const { enum: plain, oneOf, anyOf } = items ?? own;
  const described = (oneOf ?? anyOf)?.map((choice) => ({
    label: choice.const,
    description: choice.title ?? undefined,
  }));
  return described ?? plain?.map((label) => ({ label })) ?? [];
}

const questionsOf = ({ properties }: Form, header: string): Question[] =>
  Object.entries(properties).map(([id, field]) => ({
    id,
    header,
    text: field.description ?? field.title ?? id,
    options: optionsOf(field),
    multiple: field.type === 'array',
  }));

/** A form with no fields only asks for consent, perhaps to open an address. */
export function formRequest(server: string, message: string, form: Form, url?: string | null) {
  const questions = questionsOf(form, `${server}: ${message}`);
  if (questions.length > 0) return { kind: 'question', questions } as const;
  const tool = {
    id: randomUUID(),
    name: server,
    kind: 'other',
    title: message,
    input: url ? { url } : undefined,
  } as const;
  return { kind: 'approval', tool } as const;
}

function fieldValue(id: string, type: string | undefined, values: string[]): unknown {
  const [value = ''] = values;
  if (type === 'boolean') return /^(y|yes|true)$/i.test(value.trim());
  if (type !== 'number' && type !== 'integer') return type === 'array' ? values : value;
  const [isValid, wanted] = type === 'number' ? [Number.isFinite, 'a number'] : [Number.isInteger, 'a whole number'];
  if (value.trim() && isValid(Number(value))) return Number(value);
  throw new HoldfastError('invalid_request', `answers.${id}: must be ${wanted}`);
}

export function formResult(types: FieldTypes, { decision, answers = {} }: Answer) {
  if (decision === 'deny') return { action: 'decline' };
  const content = Object.entries(answers).map(([id, values]) => [id, fieldValue(id, types[id], values)]);
  return { action: 'accept', content: Object.fromEntries(content) };
}
