import * as z from 'zod';
import { createClient } from '../../client/client.ts';
import type { ServerApi } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { PROTOCOL_VERSION } from '../../protocol/routes.ts';
import type { Address } from './address.ts';
import { checked } from './checks.ts';
import { openSsh } from './ssh.ts';
import { plain } from './ssh-failure.ts';
import { tunnel } from './tunnel.ts';

/** The one answer that every release must give alike. */
const releaseSchema = z.object({ version: z.string(), protocol: z.number() });

/** Gives the unchecked API of the server there. It aborts `link`, with the reason, when ssh ends. */
export async function connectTo(address: Address, env: NodeJS.ProcessEnv, link: AbortController): Promise<ServerApi> {
  const { socket, ended } = await openSsh(address, env, link.signal);
  ended.then((reason) => link.abort(reason));
  const { api } = createClient({ transport: tunnel(socket, link.signal), token: '', reconnect: false });
  const { version, protocol } = checked(releaseSchema, await api.getServer({}, { signal: link.signal }));
  if (protocol === PROTOCOL_VERSION) return api;
  throw new HoldfastError(
    'version_mismatch',
    `${address.destination} runs Holdfast ${plain(version)}, which speaks protocol ${protocol}, and this machine speaks ` +
      `${PROTOCOL_VERSION}. Upgrade Holdfast ${protocol < PROTOCOL_VERSION ? 'there' : 'here'} and restart its server. ` +
      'Agents keep running meanwhile.',
  );
}
