import { request as httpRequest } from 'node:http';
import { createServer, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import { type Duplex, pipeline } from 'node:stream';
import { GREETING, HTTP2_OPTIONS, widenWindow } from './wire.ts';

const PASSED_HEADERS = ['content-type', 'last-event-id'];

/**
 * The far end of a link: passes requests to this machine's server, and resolves when the link ends.
 * It adds the token itself, so neither machine ever learns the other's.
 */
export function bridge({ connect, token }: { connect(): Duplex; token: string }, link: Duplex): Promise<void> {
  function pass(request: Http2ServerRequest, response: Http2ServerResponse): void {
    const passed = Object.entries(request.headers).filter(([name]) => PASSED_HEADERS.includes(name));
    const headers = { ...Object.fromEntries(passed), authorization: `Bearer ${token}` };
    const onward = httpRequest({ createConnection: connect, method: request.method, path: request.url, headers });
    const fail = (error?: Error | null) => error && response.stream.destroy(error);
    onward.on('error', fail).on('response', (answer) => {
      response.writeHead(answer.statusCode ?? 502);
      answer.on('error', fail).pipe(response.stream);
    });
    response.on('close', () => onward.destroy());
    pipeline(request, onward, () => {});
  }

  return new Promise((resolve) => {
    const server = createServer(HTTP2_OPTIONS, pass);
    server.on('session', (session) => widenWindow(session.on('close', resolve)));
    link.on('end', resolve);
    link.write(GREETING, () => server.emit('connection', link));
  });
}
