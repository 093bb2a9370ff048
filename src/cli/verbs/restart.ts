import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { open, readText, toRequest } from '../../client/http.ts';
import { nodeTransport } from '../../client/node-transport.ts';
import { plural } from '../../protocol/format.ts';
import { ENVIRONMENT_PATH } from '../../server/socket.ts';
import { startInBackground } from '../background.ts';
import { dataDirOf } from '../data-dir.ts';
import { isAgent, refuseAgent } from '../guard.ts';
import { findServer, type LocalServer } from '../local-server.ts';
import { report } from '../output.ts';

export function register(program: Command): void {
  program
    .command('restart')
    .description('replace the server, on the same port and with the same flags; agents go on')
    .option('--new-token', 'replace the access token too, which signs out every page')
    .action(async ({ newToken }: { newToken?: boolean }, command: Command) => {
      if (newToken) refuseAgent('replace the token');
      const dataDir = dataDirOf(command);
      const old = await findServer(dataDir);
      const env = old && isAgent() ? await environmentOf(old) : process.env;
      const { agentsLeft = 0 } = (await old?.client.api.shutDown({ agents: 'leave' })) ?? {};
      if (newToken) rmSync(join(dataDir, 'token'), { force: true });
      const { url, pid } = await startInBackground(dataDir, env);
      const outcome = old
        ? `Restarted at ${url}. ${plural(agentsLeft, 'working agent')} carried on.`
        : `Started at ${url}.`;
      report(command, { url, pid, agentsLeft }, outcome);
    });
}

/** An agent's own environment holds its session's secrets, which the server would hand to other sessions. */
async function environmentOf({ token, connect }: LocalServer): Promise<NodeJS.ProcessEnv> {
  const request = toRequest({ method: 'GET', path: ENVIRONMENT_PATH }, {});
  return JSON.parse(await readText(await open({ token, transport: nodeTransport(connect) }, request), request));
}
