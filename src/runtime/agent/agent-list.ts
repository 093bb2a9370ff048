import type { Adapter } from '../../agents/adapter.ts';
import type { AgentInfo, Offer } from '../../protocol/agents.ts';
import type { Input } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import type { Context } from '../context.ts';
import type { LiveSession } from '../session/live-session.ts';
import { probe } from './probe.ts';

const FRESH_FOR_MS = 10 * 60_000;

const NO_OFFER: Offer = { models: [], permissionModes: [], commands: [], login: { state: 'unknown', detail: '' } };

const describe = ({ id, name, capabilities }: Adapter, offer: Offer): AgentInfo => ({
  ...offer,
  id,
  name,
  capabilities,
  installed: true,
});

export function findAdapter({ adapters }: Context, id: string): Adapter {
  const adapter = adapters.get(id);
  if (adapter) return adapter;
  const known = [...adapters.values()].flatMap((other) => (other.unlisted ? [] : other.id));
  throw new HoldfastError('invalid_request', `agent: there is no "${id}"; choose one of ${known.join(', ')}`);
}

/** Knows each agent's install, login and models, by asking the agent itself. */
export class AgentList {
  readonly #context: Context;
  readonly #known = new Map<Adapter, { at: number; info: Promise<AgentInfo> }>();
  readonly #closer = new AbortController();

  constructor(context: Context) {
    this.#context = context;
  }

  async all({ refresh, partial }: Input<'listAgents'>): Promise<AgentInfo[]> {
    if (refresh) for (const entry of this.#known.values()) entry.at = 0;
    const listed = [...this.#context.adapters.values()].filter(({ unlisted }) => !unlisted);
    const asked = listed.map((adapter) => this.#one(adapter));
    if (!partial) return Promise.all(asked);
    // The first agent is the one that a new session starts with.
    await asked[0];
    const soFar = await Promise.all(asked.map((info) => Promise.race([info, undefined])));
    return soFar.filter((info) => info !== undefined);
  }

  /** A session's own process knows best: its folder and environment add commands and models. */
  async ofSession(session: LiveSession): Promise<AgentInfo> {
    const { journal, adapter } = session;
    const offer = journal.records.get('offer') ?? (await session.inOrder(() => journal.records.get('offer')));
    return offer ? describe(adapter, offer) : this.#one(adapter);
  }

  async close(): Promise<void> {
    this.#closer.abort();
    await Promise.all([...this.#known.values()].map(({ info }) => info));
  }

  #one(adapter: Adapter): Promise<AgentInfo> {
    const known = this.#known.get(adapter);
    if (known && Date.now() - known.at < FRESH_FOR_MS) return known.info;
    const info = probe(this.#context, adapter, this.#closer.signal).then(
      (offer) => describe(adapter, offer),
      (cause) => {
        const { code, message } = HoldfastError.from(cause);
        return { ...describe(adapter, NO_OFFER), installed: code !== 'agent_not_installed', problem: message };
      },
    );
    this.#known.set(adapter, { at: Date.now(), info });
    return info;
  }
}
