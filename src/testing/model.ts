import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { chatApi } from './chat-api.ts';
import { type Dialect, INPUT_TOKENS, type ModelRequestBody } from './dialect.ts';
import { messagesApi } from './messages-api.ts';
import { responsesApi } from './responses-api.ts';
import { type Cue, cueOf, type Reply, scriptedReply } from './script.ts';

export interface ScriptedModelOptions {
  /** By default, a free one. */
  port?: number;
  /** Gives a reply in place of the script's, or nothing to leave it to the script. */
  respond?(cue: Cue): Reply | undefined;
}

export interface ModelRequest {
  /** Epoch milliseconds. */
  at: number;
  body: ModelRequestBody;
  reply: Reply;
}

export interface ScriptedModel {
  url: string;
  /** Each request that offered tools, which leaves out an agent's side calls for titles and the like. */
  requests: ModelRequest[];
  /** Lets replies past this gate, from now on. */
  open(gate: string): void;
  close(): Promise<void>;
}

const DIALECTS: Record<string, Dialect> = {
  '/v1/messages': messagesApi,
  '/v1/responses': responsesApi,
  '/v1/chat/completions': chatApi,
};

const SIDE_REPLY = 'A title';

const now = () => performance.timeOrigin + performance.now();

const sendJson = (response: ServerResponse, body: unknown, status = 200, headers = {}) =>
  void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

function fail(response: ServerResponse, { status, error, headers }: Reply): void {
  const type = status === 404 ? 'not_found_error' : 'api_error';
  sendJson(response, { type: 'error', error: { type, message: 'scripted failure', ...error } }, status, headers);
}

/** A model on loopback whose replies are written in the prompt, so that real agents run with no account. */
export async function startScriptedModel({ port = 0, respond }: ScriptedModelOptions = {}): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const openGates = new Set<string>();
  const gates = new EventEmitter().setMaxListeners(0);

  async function* textOf({ say, words = 0, everyMs, gate }: Reply, signal: AbortSignal) {
    if (say) yield say;
    for (let n = 0; n < words; n++) {
      yield `w${n}:${now().toFixed(2)} `;
      if (everyMs) await sleep(everyMs, undefined, { signal });
    }
    while (gate && !openGates.has(gate)) await once(gates, 'open', { signal });
  }

  function replyTo(dialect: Dialect, body: ModelRequestBody): Reply {
    if (!dialect.offersTools(body)) return { say: SIDE_REPLY };
    const cue = cueOf(dialect.entries(body));
    const reply = respond?.(cue) ?? scriptedReply(cue);
    requests.push({ at: now(), body, reply });
    return reply;
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const hungUp = new AbortController();
    response.on('close', () => hungUp.abort());
    const path = request.url?.split('?')[0] ?? '';
    if (path === '/v1/messages/count_tokens') return sendJson(response, { input_tokens: INPUT_TOKENS });
    const dialect = DIALECTS[path];
    if (!dialect) return fail(response, { status: 404 });

    const body = (await json(request)) as ModelRequestBody;
    const { model } = body;
    if (model.includes('no-such')) return fail(response, { status: 404, error: { message: `No model ${model}.` } });
    const id = randomUUID().replaceAll('-', '');
    if (!body.stream) return sendJson(response, dialect.whole(id, model, SIDE_REPLY));
    const reply = replyTo(dialect, body);
    if (reply.status) return fail(response, reply);

    response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });
    for await (const event of dialect.stream({ id, model, reply, text: textOf(reply, hungUp.signal) })) {
      const [name, data] = typeof event === 'string' ? [undefined, event] : [event.type, JSON.stringify(event)];
      const flushed = response.write(`${name ? `event: ${name}\n` : ''}data: ${data}\n\n`);
      if (!flushed) await once(response, 'drain', { signal: hungUp.signal });
    }
    response.end();
  }

  const server = createServer((request, response) =>
    serve(request, response).catch((error) =>
      response.headersSent ? response.destroy() : fail(response, { status: 400, error: { message: String(error) } }),
    ),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    open(gate) {
      openGates.add(gate);
      gates.emit('open');
    },
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
