import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { OperationName, ServerApi } from '../protocol/api.ts';
import { ERROR_CODES, HoldfastError } from '../protocol/errors.ts';
import { operations } from '../protocol/operations.ts';
import { ROUTES, STREAMS } from '../protocol/routes.ts';
import type { Access } from './access.ts';
import { streamTo } from './event-stream.ts';
import { type RequestParts, readInput, readJson } from './input.ts';
import { Router } from './router.ts';

const SIGN_IN_BYTES = 1024;

type Handler = (request: RequestParts, response: ServerResponse) => void | Promise<void>;

function sendJson(response: ServerResponse, body: unknown, status = 200): void {
  const bytes = Buffer.from(JSON.stringify(body));
  const headers = { 'content-type': 'application/json', 'content-length': bytes.length, 'cache-control': 'no-store' };
  response.writeHead(status, headers).end(bytes);
}

/** The HTTP face of an API: one route for each operation, two streams, and the page. */
export function createApp(api: ServerApi, access: Access): RequestListener {
  const router = routesOf(api, access);

  async function answer(incoming: IncomingMessage, response: ServerResponse, path: string): Promise<void> {
    const { method = '', url = '', headers } = incoming;
    access.checkSource(headers.host, headers.origin);
    if (path === '/api' || path.startsWith('/api/')) access.checkToken(headers.authorization);
    else if (method === 'GET' || method === 'HEAD') return (await import('./page.ts')).servePage(incoming, response);
    const { handler, params } = router.find(method, path);
    await handler(
      { incoming, params, query: Object.fromEntries(new URLSearchParams(url.slice(path.length))) },
      response,
    );
  }

  return (incoming, response) => {
    const [path = ''] = (incoming.url ?? '').split('?', 1);
    answer(incoming, response, path).catch((cause) => {
      const failure = HoldfastError.from(cause);
      if (failure.code === 'internal') console.error(failure.cause ?? failure);
      const error =
        incoming.method === 'POST' && path.endsWith('/messages') ? failure.withDelivery('not_sent') : failure;
      if (response.headersSent) response.destroy();
      else sendJson(response, { error }, ERROR_CODES[error.code][0]);
    });
  };
}

function routesOf(api: ServerApi, access: Access): Router<Handler> {
  const router = new Router<Handler>();
  for (const name of Object.keys(ROUTES) as OperationName[]) {
    const route = ROUTES[name];
    router.add(route.method, `/api${route.path}`, async (request, response) => {
      const input = await readInput(route, operations[name].input, request);
      sendJson(response, await api[name](input as never));
    });
  }

  router.add('GET', `/api${STREAMS.events}`, ({ incoming, params, query }, response) => {
    const after = Number(incoming.headers['last-event-id'] ?? query.after ?? 0);
    if (!Number.isSafeInteger(after))
      throw new HoldfastError('invalid_request', 'Last-Event-ID: must be the id of an event');
    streamTo(
      response,
      (signal) => api.events({ sessionId: params.sessionId as string, after }, { signal }),
      (events) => events.map((event) => `id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`).join(''),
    );
  });

  router.add('GET', `/api${STREAMS.updates}`, (_, response) =>
    streamTo(
      response,
      (signal) => api.updates({ signal }),
      (update) => `data: ${JSON.stringify(update)}\n\n`,
    ),
  );

  router.add('GET', '/api/openapi.json', async (_, response) =>
    sendJson(response, (await import('./openapi.ts')).openApiDocument()),
  );

  router.add('POST', '/sign-in', async ({ incoming }, response) => {
    const { code } = await readJson(incoming, SIGN_IN_BYTES);
    sendJson(response, { token: access.redeem(typeof code === 'string' ? code : '') });
  });
  return router;
}
