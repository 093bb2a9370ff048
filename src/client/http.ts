import { ERROR_CODES, type ErrorBody, HoldfastError, messageOf } from '../protocol/errors.ts';
import { carriesBody, type Route } from '../protocol/routes.ts';
import type { HttpRequest, HttpResponse, Transport } from './transport.ts';

export interface Endpoint {
  transport: Transport;
  token: string;
}

/** A URL drops `.` and `..`, even escaped, which would make the stop of one task the stop of all. */
function toSegment(name: string, id: string): string {
  if (id === '.' || id === '..') throw new HoldfastError('not_found', `Nothing has the ${name} "${id}".`);
  return encodeURIComponent(id);
}

/** Spreads an operation's input over the path, the query and the body. */
export function toRequest(route: Route, input: Record<string, unknown>): HttpRequest {
  const fields = { ...input };
  const take = (name: string) => {
    const value = fields[name];
    delete fields[name];
    return value;
  };
  const path = route.path.replace(/:(\w+)/g, (_, name: string) => toSegment(name, String(take(name))));
  const request = { method: route.method, path: `/api${path}`, headers: {} };
  const withBody = (body: unknown) => ({ body: JSON.stringify(body), headers: { 'content-type': 'application/json' } });
  if (carriesBody(route) && !route.bodyField) return { ...request, ...withBody(fields) };

  const body = route.bodyField ? withBody(take(route.bodyField)) : undefined;
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)])).toString();
  return { ...request, ...body, path: query ? `${request.path}?${query}` : request.path };
}

/** Gives a successful response, or throws the server's error. */
export async function open({ transport, token }: Endpoint, request: HttpRequest): Promise<HttpResponse> {
  const headers = { ...request.headers, authorization: `Bearer ${token}` };
  const response = await transport({ ...request, headers }).catch((cause) => failed(request, cause));
  if (response.status === 200) return response;
  throw errorIn(await readText(response, request), response.status);
}

/** Gives the JSON of a successful response. */
export async function call(endpoint: Endpoint, request: HttpRequest) {
  const response = await open(endpoint, request);
  const text = await readText(response, request);
  try {
    return JSON.parse(text);
  } catch {
    throw stranger(response.status);
  }
}

async function readText({ chunks }: HttpResponse, request: HttpRequest): Promise<string> {
  let text = '';
  try {
    for await (const chunk of chunks) text += chunk;
  } catch (cause) {
    failed(request, cause);
  }
  return text;
}

function failed({ signal }: HttpRequest, cause: unknown): never {
  signal?.throwIfAborted();
  if (cause instanceof HoldfastError) throw cause;
  throw new HoldfastError('unreachable', `The Holdfast server did not answer: ${messageOf(cause)}`, { cause });
}

function errorIn(text: string, status: number): HoldfastError {
  try {
    const { code, message, delivery, tasks } = (JSON.parse(text) as { error: ErrorBody }).error;
    return new HoldfastError(Object.hasOwn(ERROR_CODES, code) ? code : 'internal', message, { delivery, tasks });
  } catch {
    return stranger(status);
  }
}

/** A proxy answers with a page of its own when the server is down, or when it wants a sign-in. */
const stranger = (status: number) =>
  new HoldfastError(
    'unreachable',
    `Something other than Holdfast answered: status ${status}, and not JSON of its API.`,
  );
