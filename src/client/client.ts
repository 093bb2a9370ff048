import type { Abortable, Calls, OperationName, ServerApi, Streams } from '../protocol/api.ts';
import { HoldfastError } from '../protocol/errors.ts';
import type { SessionEvent } from '../protocol/events.ts';
import { ROUTES, STREAMS } from '../protocol/routes.ts';
import { type Sessions, sessionsOf } from '../protocol/session-handle.ts';
import type { Update } from '../protocol/updates.ts';
import { call, type Endpoint, toRequest } from './http.ts';
import { follow, type Reconnection } from './streams.ts';
import { fetchTransport, type Transport } from './transport.ts';

export type ClientOptions = Reconnection & { token: string } & ({ url: string } | { transport: Transport });

export interface Client extends Sessions {
  /** Every operation of the HTTP API. */
  api: ServerApi;
}

export function createClient(options: ClientOptions): Client {
  const endpoint = {
    token: options.token,
    transport: 'url' in options ? fetchTransport(options.url) : options.transport,
  };
  const api = { ...callsTo(endpoint), ...streamsFrom(endpoint, options) };
  return { ...sessionsOf(api), api };
}

function callsTo(endpoint: Endpoint): Calls<OperationName> {
  const calls = Object.entries(ROUTES).map(([name, route]) => {
    const operation = async (input: Record<string, unknown>, { signal }: Abortable = {}) => {
      try {
        return await call(endpoint, { ...toRequest(route, input), signal });
      } catch (error) {
        // Every refusal of a send states its delivery. With no answer at all, nobody knows.
        throw route === ROUTES.sendMessage && error instanceof HoldfastError ? error.withDelivery('unknown') : error;
      }
    };
    return [name, operation];
  });
  return Object.fromEntries(calls);
}

function streamsFrom(endpoint: Endpoint, reconnection: Reconnection): Streams {
  return {
    async *events({ sessionId, after = 0 }, { signal } = {}) {
      let seen = after;
      let connected = false;
      const request = () => ({
        ...toRequest({ method: 'GET', path: STREAMS.events }, { sessionId }),
        headers: { 'last-event-id': String(seen) },
      });
      const onConnection = (now: boolean) => {
        connected ||= now;
        reconnection.onConnection?.(now);
      };
      try {
        for await (const batch of follow(endpoint, request, { ...reconnection, onConnection, signal })) {
          const events = batch as SessionEvent[];
          seen = events.at(-1)?.id ?? seen;
          yield events;
        }
      } catch (error) {
        const wasDeleted = connected && error instanceof HoldfastError && error.code === 'not_found';
        if (!wasDeleted) throw error;
      }
    },

    async *updates({ signal } = {}) {
      const request = () => toRequest({ method: 'GET', path: STREAMS.updates }, {});
      for await (const batch of follow(endpoint, request, { ...reconnection, signal })) yield* batch as Update[];
    },
  };
}
