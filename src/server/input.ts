import type { IncomingMessage } from 'node:http';
import * as z from 'zod';
import { HoldfastError, messageOf } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { carriesBody, type Route } from '../protocol/routes.ts';

type Fields = Record<string, unknown>;

export interface RequestParts {
  incoming: IncomingMessage;
  params: Record<string, string>;
  query: Record<string, string>;
}

/** Gathers an operation's input from the path, the query and the body. The operation itself checks it. */
export async function readInput(
  route: Route,
  schema: z.ZodObject,
  { incoming, params, query }: RequestParts,
): Promise<Fields> {
  const typed = Object.entries(query).map(([name, text]) => [name, fromQuery(schema.shape[name], text)]);
  const body = carriesBody(route) ? await readJson(incoming) : {};
  return { ...Object.fromEntries(typed), ...(route.bodyField ? { [route.bodyField]: body } : body), ...params };
}

function fromQuery(field: unknown, text: string): unknown {
  const expected = field instanceof z.ZodOptional ? field.unwrap() : field;
  if (expected instanceof z.ZodNumber) return text === '' ? text : Number(text);
  if (expected instanceof z.ZodBoolean && /^(true|false|1|0|)$/.test(text)) return text !== 'false' && text !== '0';
  return text;
}

export async function readJson(incoming: IncomingMessage, maxBytes: number = LIMITS.requestBodyBytes): Promise<Fields> {
  const text = new TextDecoder().decode(await readBody(incoming, maxBytes));
  let body: unknown;
  try {
    body = text.trim() === '' ? {} : JSON.parse(text);
  } catch (cause) {
    throw new HoldfastError('invalid_request', `The body is not JSON: ${messageOf(cause)}`);
  }
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body as Fields;
  throw new HoldfastError('invalid_request', 'The body must be a JSON object.');
}

/** Past the limit it refuses at once, and lets the rest flow by unread so that the sender can hear the refusal. */
function readBody(incoming: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const refuse = () => reject(new HoldfastError('too_large', `A request's body may be ${maxBytes} bytes at most.`));
    if (Number(incoming.headers['content-length']) > maxBytes) return refuse();
    incoming.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= maxBytes) chunks.push(chunk);
      else if (chunks.splice(0).length > 0) refuse();
    });
    incoming.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject);
  });
}
