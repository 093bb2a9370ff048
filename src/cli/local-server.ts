import { connect, type Socket } from 'node:net';
import type { Command } from 'commander';
import { type Client, createClient } from '../client/client.ts';
import { nodeTransport } from '../client/node-transport.ts';
import type { Transport } from '../client/transport.ts';
import type { Output } from '../protocol/api.ts';
import { HoldfastError } from '../protocol/errors.ts';
import { PROTOCOL_VERSION } from '../protocol/routes.ts';
import { readAddress } from '../server/address.ts';
import { atSocket } from '../server/socket.ts';
import { readToken } from '../server/token.ts';
import { dataDirOf } from './data-dir.ts';

const ANSWER_TIMEOUT_MS = 20_000;

export interface LocalServer extends Output<'getServer'> {
  token: string;
  client: Client;
  /** A new connection to whichever server now holds the data folder. Unlike `url`, it never leads to a stranger. */
  connect(): Socket;
  /** Requests over such connections, each with the token as it then is, since a restart may replace it. */
  transport: Transport;
}

/** The data folder's server, if one is up. */
export async function findServer(dataDir: string): Promise<LocalServer | undefined> {
  const connectToIt = () => atSocket(dataDir, (path) => connect(path));
  const transport: Transport = async (request) => {
    // In this order, since a server writes its token before it listens.
    const socket = connectToIt();
    const headers = { ...request.headers, authorization: `Bearer ${readToken(dataDir)}` };
    return nodeTransport(() => socket)({ ...request, headers });
  };
  const client = createClient({ token: '', transport });
  const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
  try {
    const server = await client.api.getServer({}, { signal });
    return { ...server, token: readToken(dataDir), client, connect: connectToIt, transport };
  } catch (cause) {
    const { code } = HoldfastError.from(cause);
    if (code === 'unreachable') return undefined;
    if (code !== 'unauthorized' && !signal.aborted) throw cause;
    const trouble = signal.aborted ? 'does not answer' : 'the file `token` there no longer holds its token';
    const advice = `\`kill -9 ${readAddress(dataDir)?.pid ?? 'PID'}\` ends it alone, and the next command starts another.`;
    throw new HoldfastError('unreachable', `The server of ${dataDir} is up, but ${trouble}. ${advice}`);
  }
}

/** The data folder's server, started in the background if none is up. */
export async function ensureServer(dataDir: string): Promise<LocalServer> {
  return (await findServer(dataDir)) ?? (await import('./background.ts')).startInBackground(dataDir);
}

/** What most verbs begin with. */
export async function serverFor(command: Command): Promise<LocalServer> {
  const server = await ensureServer(dataDirOf(command));
  if (server.protocol === PROTOCOL_VERSION) return server;
  throw new HoldfastError(
    'version_mismatch',
    `The server is of another release, ${server.version}. \`holdfast restart\` replaces it, and agents keep running.`,
  );
}

export const clientFor = async (command: Command): Promise<Client> => (await serverFor(command)).client;
