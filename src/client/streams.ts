import { createParser } from 'eventsource-parser';
import { HoldfastError } from '../protocol/errors.ts';
import { type Endpoint, open } from './http.ts';
import type { HttpRequest } from './transport.ts';

export const EVENT_STREAM = 'text/event-stream';

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 2000;
/** The server sends a comment every 15 s, so this much silence means a dead link. */
const SILENCE_MS = 40_000;
const LISTEN_EVERY_MS = 5000;

export interface Reconnection {
  /** Told when a stream connects, and when it drops. */
  onConnection?(connected: boolean): void;
  /** False makes a dropped stream throw `unreachable`, in place of connecting again. */
  reconnect?: boolean;
}

/** Yields the data of server-sent events, a batch for each chunk. `request` is asked again for each connection. */
export async function* follow(
  endpoint: Endpoint,
  request: () => HttpRequest,
  { signal, onConnection, reconnect = true }: Reconnection & { signal?: AbortSignal },
): AsyncGenerator<unknown[]> {
  for (let retryMs = FIRST_RETRY_MS; !signal?.aborted; retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS)) {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    let silentMs = 0;
    const watchdog = setInterval(() => {
      silentMs += LISTEN_EVERY_MS;
      if (silentMs >= SILENCE_MS) hangUp();
    }, LISTEN_EVERY_MS);
    signal?.addEventListener('abort', hangUp);
    try {
      const next = request();
      const headers = { ...next.headers, accept: EVENT_STREAM };
      const { chunks } = await open(endpoint, { ...next, headers, signal: connection.signal });
      onConnection?.(true);
      let hasGreeted = false;
      const batch: unknown[] = [];
      const parser = createParser({ onEvent: ({ data }) => batch.push(JSON.parse(data)) });
      for await (const chunk of chunks) {
        silentMs = 0;
        parser.feed(chunk);
        // A greeting alone does not show that the stream works: a relayed one may fail straight after it.
        if (hasGreeted || batch.length > 0) retryMs = FIRST_RETRY_MS;
        hasGreeted = true;
        if (batch.length > 0) yield batch.splice(0);
      }
    } catch (error) {
      if (error instanceof HoldfastError && error.code !== 'unreachable') throw error;
    } finally {
      clearInterval(watchdog);
      signal?.removeEventListener('abort', hangUp);
      hangUp();
    }
    if (signal?.aborted) return;
    onConnection?.(false);
    if (!reconnect) throw new HoldfastError('unreachable', 'The connection to the Holdfast server dropped.');
    await new Promise((resolve) => setTimeout(resolve, retryMs));
  }
}
