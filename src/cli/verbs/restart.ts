import type { Command } from 'commander';
import { call, toRequest } from '../../client/http.ts';
import { plural } from '../../protocol/format.ts';
import { ENVIRONMENT_PATH } from '../../server/socket.ts';
import { forgetToken } from '../../server/token.ts';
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
      // A server is not stopped for one that could not start.
      if (old) await (await import('../../server/server.ts')).checkConfig(dataDir);
      const env = old && isAgent() ? await environmentOf(old) : process.env;
      const { agentsLeft = 0 } = (await old?.client.api.shutDown({ agents: 'leave' })) ?? {};
      if (newToken) forgetToken(dataDir);
      const { url, pid } = await startInBackground(dataDir, env);
      const outcome = old
        ? `Restarted at ${url}. ${plural(agentsLeft, 'working agent')} carried on.`
        : `Started at ${url}.`;
      report(command, { url, pid, agentsLeft }, outcome);
    });
}

/** An agent's own environment holds its session's secrets, which the server would hand to other sessions. */
const environmentOf = (server: LocalServer): Promise<NodeJS.ProcessEnv> =>
  call(server, toRequest({ method: 'GET', path: ENVIRONMENT_PATH }, {}));
