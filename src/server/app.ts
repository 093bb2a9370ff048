import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { TrieRouter } from 'hono/router/trie-router';
import type { OperationName, ServerApi } from '../protocol/api.ts';
import { ERROR_CODES, HoldfastError } from '../protocol/errors.ts';
import { operations } from '../protocol/operations.ts';
import { ROUTES, STREAMS } from '../protocol/routes.ts';
import type { Access } from './access.ts';
import { streamTo } from './event-stream.ts';
import { readInput, readJson } from './input.ts';
import { servePage } from './page.ts';

const SIGN_IN_BYTES = 1024;

const json = (body: unknown, status = 200) =>
  new Response(JSON.stringify(body), {
    status,
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store' },
  });

/** The HTTP face of an API: one route for each operation, two streams, and the page. */
export function createApp(api: ServerApi, access: Access): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>({ router: new TrieRouter() });

  app.onError((cause, { req }) => {
    const failure = HoldfastError.from(cause);
    if (failure.code === 'internal') console.error(failure.cause ?? failure);
    const error = req.method === 'POST' && req.path.endsWith('/messages') ? failure.withDelivery('not_sent') : failure;
    return json({ error }, ERROR_CODES[error.code][0]);
  });

  app.use(({ req, env }, next) => {
    const { host, origin, authorization } = env.incoming.headers;
    access.checkSource(host, origin);
    if (req.path === '/api' || req.path.startsWith('/api/')) access.checkToken(authorization);
    return next();
  });

  for (const name of Object.keys(ROUTES) as OperationName[]) {
    const route = ROUTES[name];
    app.on(route.method, `/api${route.path}`, async ({ req, env: { incoming } }) => {
      const input = await readInput(route, operations[name].input, {
        incoming,
        params: req.param(),
        query: req.query(),
      });
      return json(await api[name](input as never));
    });
  }

  app.get(`/api${STREAMS.events}`, ({ req, env }) => {
    const after = Number(env.incoming.headers['last-event-id'] ?? req.query('after') ?? 0);
    if (!Number.isSafeInteger(after))
      throw new HoldfastError('invalid_request', 'Last-Event-ID: must be the id of an event');
    streamTo(
      env.outgoing,
      (signal) => api.events({ sessionId: req.param('sessionId') as string, after }, { signal }),
      (events) => events.map((event) => `id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`).join(''),
    );
    return RESPONSE_ALREADY_SENT;
  });

  app.get(`/api${STREAMS.updates}`, ({ env }) => {
    streamTo(
      env.outgoing,
      (signal) => api.updates({ signal }),
      (update) => `data: ${JSON.stringify(update)}\n\n`,
    );
    return RESPONSE_ALREADY_SENT;
  });

  app.get('/api/openapi.json', async () => json((await import('./openapi.ts')).openApiDocument()));

  app.all('/api/*', ({ req }) => {
    throw new HoldfastError('not_found', `There is no route ${req.method} ${req.path}.`);
  });

  app.post('/sign-in', async ({ env }) => {
    const { code } = await readJson(env.incoming, SIGN_IN_BYTES);
    return json({ token: access.redeem(typeof code === 'string' ? code : '') });
  });

  servePage(app);
  return app;
}
