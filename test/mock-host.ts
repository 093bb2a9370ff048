import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, createServer as createSocketServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { initialState } from '../src/protocol/fold.ts';
import { PROTOCOL_VERSION } from '../src/protocol/routes.ts';
import { toSession } from '../src/protocol/status.ts';
import { bridge } from '../src/server/hosts/bridge.ts';

/** Puts an `ssh` in `folder` that joins its standard streams to the mock host that the destination names. */
export function installMockSsh(folder) {
  const relay = `
    const host = require('node:net').connect(${JSON.stringify(folder)} + '/' + process.argv.at(-2));
    process.stdin.pipe(host).pipe(process.stdout);
    host.on('error', (error) => console.error(error.code)).on('close', () => process.exit(255));`;
  writeFileSync(join(folder, 'relay.cjs'), relay);
  writeFileSync(join(folder, 'ssh'), `#!/bin/sh\nexec '${process.execPath}' '${folder}/relay.cjs' "$@"\n`, {
    mode: 0o755,
  });
}

export const mockSession = (sessionId, fields = {}) => ({
  ...toSession(
    initialState({ type: 'session.created', id: 1, at: 1, sessionId, agent: 'a', settings: { cwd: '/' } }),
    1,
  ),
  ...fields,
});

/** A host that says whatever a test wants, behind the real bridge. `routes` is keyed like `GET /sessions/a`. */
export async function startMockHost(folder, destination, sessions = []) {
  const streams = new Set();
  const links = new Set();
  const host = {
    sessions,
    requests: [],
    accepts: true,
    routes: {
      'GET /server': () => ({ version: '9.9.9', protocol: PROTOCOL_VERSION }),
      'GET /events': (response) => {
        streams.add(response.on('close', () => streams.delete(response)));
        sendEvent(response, { type: 'snapshot', sessions: host.sessions, hosts: [], problem: null });
      },
    },
    publish(update) {
      for (const response of streams) sendEvent(response, update);
    },
    cut() {
      for (const link of links) link.destroy();
    },
    close() {
      host.cut();
      door.close();
      server.close().closeAllConnections();
    },
  };

  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const route = `${method} ${url.split('?')[0].replace('/api', '')}`;
    const seen = { route, url, headers, body: JSON.parse((await text(request).catch(() => '')) || 'null') };
    host.requests.push(seen);
    const answer = host.routes[route]?.(response, seen);
    if (answer) response.end(JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const door = createSocketServer((link) => {
    if (!host.accepts) return link.destroy();
    links.add(link.on('error', () => {}));
    link.write('Welcome, says a login script');
    bridge({ connect: () => connect(server.address().port, '127.0.0.1'), token: 'remote-token' }, link);
  });
  await once(door.listen(join(folder, destination)), 'listening');
  return host;
}

export const sendEvent = (response, data) => void response.write(`data: ${JSON.stringify(data)}\n\n`);
