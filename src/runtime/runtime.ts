import { totalmem } from 'node:os';
import type { Adapter } from '../agents/adapter.ts';
import { builtInAdapters } from '../agents/built-in.ts';
import { ownerOf } from '../process/marker.ts';
import type { Abortable, Api, RuntimeOperationName } from '../protocol/api.ts';
import { HoldfastError } from '../protocol/errors.ts';
import { runtimeOperations } from '../protocol/operations.ts';
import { parseInput } from '../protocol/parse.ts';
import { type Sessions as SessionEntries, sessionsOf } from '../protocol/session-handle.ts';
import { lockFolder } from '../store/folder-lock.ts';
import { Store } from '../store/store.ts';
import { AgentList } from './agent/agent-list.ts';
import { cleanEnvironment } from './agent/environment.ts';
import { Pool } from './agent/pool.ts';
import type { Context } from './context.ts';
import { claimDataFolder } from './data-folder.ts';
import { Feed } from './feed.ts';
import { type Handlers, handlersFor } from './handlers.ts';
import { followEvents } from './session/reading.ts';
import { Sessions } from './sessions.ts';

/** An agent with its tools and a task or two. */
const MEMORY_PER_AGENT = 600 * 1024 * 1024;

export interface RuntimeOptions {
  /** Created if it is missing. One runtime holds it at a time. */
  dataDir: string;
  /** Added to the built-in adapters. One with a built-in's id takes its place. */
  adapters?: Adapter[];
  /** The agents' environment. By default, this process's. */
  env?: Record<string, string | undefined>;
  /** How long an idle session keeps its process. By default, 10 minutes. */
  idleTimeoutMs?: number;
  /** By default, one for each 600 MiB of the machine's memory. */
  maxAgents?: number;
  /** How long an agent has to answer a switch, a stop or an interrupt. By default, 8 s. */
  answerTimeoutMs?: number;
  /** Told of faults that belong to no call. By default they go to standard error. */
  onError?(error: unknown): void;
}

export interface Runtime extends SessionEntries {
  /** Every operation, under the same names as in the HTTP API. */
  api: Api;
  /**
   * With `leave`, the default, agents that have work go on, for the next runtime to attach to; idle ones are ended.
   * With `end`, everything that Holdfast started under this data folder is ended.
   */
  close(options?: { agents?: 'leave' | 'end' }): Promise<{ agentsLeft: number }>;
}

/** Opens a data folder, and attaches to any agents that were left running in it. */
export async function createRuntime(options: RuntimeOptions): Promise<Runtime> {
  const dataDir = claimDataFolder(options.dataDir);
  const unlock = lockFolder(dataDir);
  let sessions: Sessions;
  try {
    sessions = new Sessions(await openContext(dataDir, options));
    await sessions.recover();
  } catch (error) {
    unlock();
    throw error;
  }
  const { store, feed } = sessions.context;
  const agents = new AgentList(sessions.context);
  let closed: Promise<{ agentsLeft: number }> | undefined;

  async function close(fate: 'leave' | 'end') {
    try {
      const [agentsLeft] = await Promise.all([sessions.close(fate), agents.close()]);
      return { agentsLeft };
    } finally {
      feed.close();
      store.close();
      unlock();
    }
  }

  const assertOpen = () => {
    if (closed) throw new HoldfastError('unreachable', 'Holdfast is shutting down.');
  };
  const api: Api = {
    ...checkedCalls(handlersFor(sessions, agents), assertOpen),
    events({ sessionId, after = 0 }, { signal } = {}) {
      assertOpen();
      return followEvents(sessions.get(sessionId), after, signal);
    },
    updates: ({ signal } = {}) => feed.updates(signal),
  };
  return { ...sessionsOf(api), api, close: ({ agents = 'leave' } = {}) => (closed ??= close(agents)) };
}

async function openContext(dataDir: string, options: RuntimeOptions): Promise<Context> {
  const { onError = console.error, idleTimeoutMs = 600_000, answerTimeoutMs = 8000 } = options;
  const adapters = [...(await builtInAdapters(dataDir)), ...(options.adapters ?? [])];
  const store = new Store(dataDir);
  return {
    dataDir,
    owner: ownerOf(dataDir),
    store,
    adapters: new Map(adapters.map((adapter) => [adapter.id, adapter])),
    env: cleanEnvironment(options.env ?? process.env),
    pool: new Pool(options.maxAgents ?? Math.max(2, Math.floor(totalmem() / MEMORY_PER_AGENT))),
    feed: new Feed(store, onError),
    idleTimeoutMs,
    answerTimeoutMs,
    onError,
  };
}

/** The edge of the runtime: input is checked here, and every failure leaves as a `HoldfastError`. */
function checkedCalls(handlers: Handlers, assertOpen: () => void): Omit<Api, 'events' | 'updates'> {
  const calls = (Object.keys(runtimeOperations) as RuntimeOperationName[]).map((name) => {
    const call = async (given: unknown, { signal }: Abortable = {}) => {
      signal?.throwIfAborted();
      try {
        assertOpen();
        const input = parseInput(runtimeOperations[name].input, given);
        if ('host' in input && input.host) throw new HoldfastError('not_found', `There is no host ${input.host}.`);
        return await handlers[name](input as never);
      } catch (cause) {
        const error = HoldfastError.from(cause);
        throw name === 'sendMessage' ? error.withDelivery('not_sent') : error;
      }
    };
    return [name, call];
  });
  return Object.fromEntries(calls);
}
