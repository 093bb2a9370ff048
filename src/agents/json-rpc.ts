import * as z from 'zod';
import type { Link } from './adapter.ts';
import { PendingCalls } from './pending-calls.ts';

export const METHOD_NOT_FOUND = -32601;

export type RpcId = string | number;

/** The agent's refusal of a request. */
export class RpcError extends Error {
  readonly code: number;

  constructor({ code, message, data }: { code: number; message: string; data?: { details: string } }) {
    super(data?.details ? `${message}: ${data.details}` : message);
    this.code = code;
  }
}

/** For `catch`: makes the agent's refusal a value, and lets any other failure through. */
export function asRefusal(error: unknown): RpcError {
  if (error instanceof RpcError) return error;
  throw error;
}

export type RpcMessage =
  | { kind: 'request'; id: RpcId; method: string; params: unknown }
  | { kind: 'notification'; method: string; params: unknown }
  | { kind: 'response'; id: string; result: unknown; error?: RpcError };

const frameSchema = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z
    .object({
      code: z.number().catch(0),
      message: z.string().catch('No reason given'),
      // Agents built on the ACP SDK put the cause of an "Internal error" here.
      data: z.object({ details: z.string() }).optional().catch(undefined),
    })
    .nullish(),
});

type Wire = Pick<Link<unknown>, 'write' | 'post' | 'closed'>;

/** JSON-RPC over a link. `envelope` goes into every frame; give `{}` for a peer that omits the version. */
export class JsonRpc {
  readonly #link: Wire;
  readonly #envelope: object;
  readonly #calls: PendingCalls;

  constructor(link: Wire, envelope: object = { jsonrpc: '2.0' }) {
    this.#link = link;
    this.#envelope = envelope;
    this.#calls = new PendingCalls(link.closed);
  }

  /** Rejects with an `RpcError` when the agent refuses. A crash loses the answer. */
  call(method: string, params?: unknown): Promise<unknown> {
    return this.#calls.call((id) => this.#link.write({ ...this.#envelope, id, method, params }));
  }

  notify(method: string, params?: unknown): void {
    this.#link.write({ ...this.#envelope, method, params });
  }

  /** Sends a request exactly once. `read` gives its response, perhaps to a later Holdfast, so `id` must say what it is for. */
  post(id: string, method: string, params?: unknown): void {
    this.#link.post({ ...this.#envelope, id, method, params });
  }

  answer(id: RpcId, result: unknown): void {
    this.#link.post({ ...this.#envelope, id, result });
  }

  refuse(id: RpcId, code: number, message: string): void {
    this.#link.post({ ...this.#envelope, id, error: { code, message } });
  }

  /** Says what a frame is, if it is JSON-RPC at all. A response also settles the `call` that waits for it. */
  read(frame: unknown): RpcMessage | undefined {
    const { id, method, params, result, error } = frameSchema.safeParse(frame).data ?? {};
    if (id == null) return method === undefined ? undefined : { kind: 'notification', method, params };
    if (method !== undefined) return { kind: 'request', id, method, params };

    const response = {
      kind: 'response',
      id: String(id),
      result,
      error: error ? new RpcError(error) : undefined,
    } as const;
    if (response.error) this.#calls.reject(response.id, response.error);
    else this.#calls.resolve(response.id, result);
    return response;
  }
}
