import type { Adapter, Environment } from '../agents/adapter.ts';
import type { Store } from '../store/store.ts';
import type { Pool } from './agent/pool.ts';
import type { Feed } from './feed.ts';

/** What all the sessions of one runtime share. */
export interface Context {
  dataDir: string;
  /** Stands for `dataDir` in the marker of every process. */
  owner: string;
  store: Store;
  adapters: Map<string, Adapter>;
  /** For agents whose session has no environment of its own. */
  env: Environment;
  pool: Pool;
  feed: Feed;
  idleTimeoutMs: number;
  /** How long an agent has to answer a switch, a stop or an interrupt. */
  answerTimeoutMs: number;
  /** Told of faults that belong to no call. */
  onError(error: unknown): void;
}
