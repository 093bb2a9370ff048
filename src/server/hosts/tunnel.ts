import { type ClientHttp2Stream, connect } from 'node:http2';
import type { Socket } from 'node:net';
import { EVENT_STREAM } from '../../client/streams.ts';
import type { Transport } from '../../client/transport.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { HTTP2_OPTIONS, widenWindow } from './wire.ts';

/** Characters in one answer, or in one event of a stream. */
const LONGEST_ANSWER = 2 * LIMITS.frameBytes;

/** Requests over a socket whose other end is a `bridge`. All of them fail when `closed` aborts. */
export function tunnel(socket: Socket, closed: AbortSignal): Transport {
  const session = connect('http://holdfast', { ...HTTP2_OPTIONS, createConnection: () => socket });
  // Each request reports the failure for itself.
  session.on('error', () => {}).on('connect', () => session.destroyed || widenWindow(session));
  closed.addEventListener('abort', () => session.destroy(new Error('the link dropped')));

  return ({ method, path, headers: { authorization, ...headers }, body, signal }) =>
    new Promise((resolve, reject) => {
      const request = session.request({ ':method': method, ':path': path, ...headers }, { signal, endStream: !body });
      request.on('error', reject).on('close', () => reject(new Error('the link dropped')));
      request.on('response', (head) => {
        const isStream = headers.accept === EVENT_STREAM && head[':status'] === 200;
        resolve({ status: head[':status'] ?? 0, chunks: bounded(request, isStream) });
      });
      if (body) request.end(body);
    });
}

async function* bounded(response: ClientHttp2Stream, isStream: boolean): AsyncGenerator<string> {
  let length = 0;
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    length = isStream && chunk.includes('\n\n') ? chunk.length : length + chunk.length;
    if (length > LONGEST_ANSWER) {
      throw new HoldfastError('too_large', `The host sent over ${LONGEST_ANSWER / 2 ** 20} MiB in one piece.`);
    }
    yield chunk;
  }
}
