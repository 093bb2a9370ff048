import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import manifest from '../../package.json' with { type: 'json' };
import { builtInAdapters } from '../agents/built-in.ts';
import { claude } from '../agents/claude/adapter.ts';
import type { ServerApi } from '../protocol/api.ts';
import { HoldfastError } from '../protocol/errors.ts';
import { serverOperations } from '../protocol/operations.ts';
import { parseInput } from '../protocol/parse.ts';
import { PROTOCOL_VERSION } from '../protocol/routes.ts';
import { createRuntime, type Runtime, type RuntimeOptions } from '../runtime/runtime.ts';
import { configError, readConfig } from '../store/config.ts';
import { Demo } from '../testing/demo/demo.ts';
import { Access, parseOrigin } from './access.ts';
import { type Address, readAddress, urlOf, writeAddress } from './address.ts';
import { createApp } from './app.ts';
import { type Hosts, withHosts } from './hosts/index.ts';
import { OwnerDoor } from './owner-door.ts';
import { ensureToken } from './token.ts';

const USUAL_PORT = 4653;

export interface ServerOptions extends Pick<RuntimeOptions, 'dataDir' | 'idleTimeoutMs' | 'maxAgents'> {
  /** 0 picks a free one. By default, the one that this data folder last had, so that open pages find it again. */
  port?: number;
  allowedOrigins?: string[];
  claudePath?: string;
  /** The command line's flags for these options, kept for a restart. */
  flags?: string[];
}

export interface RunningServer {
  url: string;
  token: string;
  api: ServerApi;
  /** Resolves when the server has stopped, whoever asked for that. */
  stopped: Promise<{ agentsLeft: number }>;
  stop(agents?: 'leave' | 'end'): Promise<{ agentsLeft: number }>;
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { dataDir, claudePath, flags, allowedOrigins = [] } = options;
  const demo = new Demo(dataDir);
  const adapters = [demo.adapter, ...(claudePath ? [claude({ path: claudePath })] : [])];
  const runtime = await createRuntime({ ...options, adapters }).catch((error) => explainInUse(error, dataDir));
  const http = createServer();
  const door = new OwnerDoor(dataDir);
  let hosts: Hosts | undefined;
  try {
    hosts = withHosts(runtime.api, { dataDir });
    const token = ensureToken(dataDir);
    const access = new Access(token, [...allowedOrigins.map(parseOrigin), ...(await configuredOrigins(dataDir))]);
    const port = await listen(http, options.port, readAddress(dataDir)?.port);

    let stopping: ReturnType<RunningServer['stop']> | undefined;
    const stop: RunningServer['stop'] = (agents) => {
      stopping ??= (async () => {
        // Before the lock is released: after that, the address is the next server's to write.
        publish(dataDir, { port, pid: null, flags: agents === 'leave' ? flags : undefined, isDown: agents === 'end' });
        door.close();
        try {
          hosts?.close();
          return await runtime.close({ agents });
        } finally {
          await demo.close();
          http.close();
          // The answer to a request for shutdown goes out first.
          setImmediate(() => {
            http.closeAllConnections();
            door.hangUp();
          });
        }
      })();
      return stopping;
    };

    const url = urlOf(port);
    const api = serverApi(runtime, hosts, { dataDir, url, access, demo, stop });
    const listener = createApp(api, access);
    http.on('request', listener);
    publish(dataDir, { port, flags, pid: process.pid });
    door.open(listener, access);
    return { url, token, api, stop, stopped: once(http, 'close').then(() => stop()) };
  } catch (error) {
    http.close();
    hosts?.close();
    await Promise.all([runtime.close(), demo.close()]);
    throw error;
  }
}

/** Throws what a server would throw over config.json as it starts. */
export async function checkConfig(dataDir: string): Promise<void> {
  await Promise.all([builtInAdapters(dataDir), configuredOrigins(dataDir)]);
}

async function configuredOrigins(dataDir: string): Promise<URL[]> {
  const { allowOrigins } = await readConfig(dataDir);
  try {
    return allowOrigins.map(parseOrigin);
  } catch (cause) {
    throw configError(dataDir, cause);
  }
}

interface Parts extends Pick<RunningServer, 'url' | 'stop'> {
  dataDir: string;
  access: Access;
  demo: Demo;
}

function serverApi(runtime: Runtime, hosts: Hosts, { dataDir, url, access, demo, stop }: Parts): ServerApi {
  return {
    ...hosts.api,
    getServer: async () => ({ version: manifest.version, protocol: PROTOCOL_VERSION, pid: process.pid, dataDir, url }),
    shutDown: (input: unknown) => stop(parseInput(serverOperations.shutDown.input, input).agents),
    createSignInCode: async () => ({ code: access.createCode() }),
    createDemo: () => demo.start(runtime.api),
  };
}

async function listen(http: Server, asked: number | undefined, last = USUAL_PORT): Promise<number> {
  try {
    await once(http.listen(asked ?? last, '127.0.0.1'), 'listening');
    return (http.address() as AddressInfo).port;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw cause;
    if (asked === undefined) return listen(http, 0);
    throw new HoldfastError('conflict', `Port ${asked} is in use. Choose another with --port, or 0 for any free one.`, {
      cause,
    });
  }
}

/** A full disk must keep a server neither from starting nor from stopping. */
function publish(dataDir: string, address: Address): void {
  try {
    writeAddress(dataDir, address);
  } catch (error) {
    console.error(error);
  }
}

function explainInUse(error: unknown, dataDir: string): never {
  const address = readAddress(dataDir);
  if (!(error instanceof HoldfastError) || error.code !== 'data_folder_in_use' || !address?.pid) throw error;
  throw new HoldfastError(
    error.code,
    `${error.message} Its server is on port ${address.port}; \`holdfast\` opens its page.`,
  );
}
