import { once } from 'node:events';
import type { ServerResponse } from 'node:http';

/** Keeps proxies from closing a quiet stream, and lets a client tell a quiet link from a dead one. */
const HEARTBEAT_MS = 15_000;

/**
 * Sends what `open` yields as server-sent events. It takes no more until the client has read what it was sent,
 * so a client that stops reading costs one item.
 */
export function streamTo<Item>(
  response: ServerResponse,
  open: (signal: AbortSignal) => AsyncIterable<Item>,
  format: (item: Item) => string,
): void {
  const hungUp = new AbortController();
  // Before the headers, so that a refusal can still be an ordinary answer.
  const items = open(hungUp.signal);
  response.writeHead(200, {
    'content-type': 'text/event-stream',
    'cache-control': 'no-store',
    'x-accel-buffering': 'no',
  });
  response.write(': connected\n\n');
  const heartbeat = setInterval(() => response.writableNeedDrain || response.write(':\n\n'), HEARTBEAT_MS);
  response.on('close', () => hungUp.abort());

  const pump = async () => {
    for await (const item of items) {
      if (!response.write(format(item))) await once(response, 'drain', { signal: hungUp.signal });
    }
  };
  // The client connects again, and hears of any lasting trouble then.
  pump()
    .then(
      () => response.end(),
      () => response.destroy(),
    )
    .finally(() => clearInterval(heartbeat));
}
