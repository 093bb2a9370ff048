import { readFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Command } from 'commander';
import { type Client, createClient } from '../client/client.ts';
import { nodeTransport } from '../client/node-transport.ts';
import type { Output } from '../protocol/api.ts';
import { HoldfastError } from '../protocol/errors.ts';
import { PROTOCOL_VERSION } from '../protocol/routes.ts';
import { atSocket } from '../server/socket.ts';
import { dataDirOf } from './data-dir.ts';

const ANSWER_TIMEOUT_MS = 20_000;

export interface LocalServer extends Output<'getServer'> {
  token: string;
  client: Client;
  /** A new connection to whichever server now holds the data folder. Unlike `url`, it never leads to a stranger. */
  connect(): Socket;
}

/** The data folder's server, if one is up. */
export async function findServer(dataDir: string): Promise<LocalServer | undefined> {
  const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
  try {
    const token = readFileSync(join(dataDir, 'token'), 'utf8').trim();
    const connectToIt = () => atSocket(dataDir, (path) => connect(path));
    const client = createClient({ token, transport: nodeTransport(connectToIt) });
    return { ...(await client.api.getServer({}, { signal })), token, client, connect: connectToIt };
  } catch (error) {
    if (signal.aborted) throw new HoldfastError('unreachable', `The server of ${dataDir} is up, but does not answer.`);
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'unreachable') throw error;
    return undefined;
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
