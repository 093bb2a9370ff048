import type { Abortable, Api, Calls, Input, RuntimeOperationName } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { operations, runtimeOperations } from '../../protocol/operations.ts';
import { parseInput } from '../../protocol/parse.ts';
import { addressSchema } from './address.ts';
import { Fleet, type FleetOptions } from './fleet.ts';
import { forward, forwardEvents, forwardSend } from './forward.ts';
import { mergeUpdates, newestFirst } from './merge-updates.ts';
import type { RemoteHost } from './remote-host.ts';

/** A search gives what the other machines have found by then. */
const SEARCH_WITHIN_MS = 2000;

export interface Hosts {
  api: Api & Calls<'listHosts' | 'addHost' | 'removeHost'>;
  /** Drops every link. Sessions go on where they are. */
  close(): void;
}

/** Widens this machine's API to all the hosts that the data folder names, and starts to connect to them. */
export function withHosts(local: Api, options: FleetOptions): Hosts {
  const fleet = new Fleet(local, options);
  const api: Hosts['api'] = {
    ...routedCalls(local, fleet),

    async listSessions(input, options) {
      const { sessions } = await local.listSessions(input, options);
      return { sessions: newestFirst([...sessions, ...fleet.sessions]) };
    },

    async search(input, options) {
      const { results } = await local.search(input, options);
      // Two machines may be each other's hosts, so a search goes one step and no further.
      const found = await Promise.all((input.local ? [] : fleet.hosts).map((host) => searchOn(host, input.q)));
      const remote = found.flat();
      return { results: remote.length > 0 ? [...results, ...remote].sort((a, b) => b.at - a.at) : results };
    },

    events(input, options = {}) {
      const host = fleet.ownerOf(input.sessionId);
      return host ? forwardEvents(host, input.sessionId, input.after ?? 0, options) : local.events(input, options);
    },

    updates: ({ signal } = {}) =>
      mergeUpdates(
        (signal) => local.updates({ signal }),
        (signal) => fleet.feed.updates(signal),
        signal,
      ),

    listHosts: async () => ({ hosts: fleet.summaries }),

    addHost: async (input) => fleet.add(parseInput(addressSchema, parseInput(operations.addHost.input, input))),

    async removeHost(input) {
      fleet.remove(parseInput(operations.removeHost.input, input).name);
      return {};
    },
  };
  return { api, close: () => fleet.close() };
}

function routedCalls(local: Api, fleet: Fleet): Calls<RuntimeOperationName> {
  const calls = (Object.keys(runtimeOperations) as RuntimeOperationName[]).map((name) => {
    const call = async (input: { sessionId?: string; host?: string }, options: Abortable = {}) => {
      const host = input?.host ? fleet.named(input.host) : input?.sessionId && fleet.ownerOf(input.sessionId);
      if (!host) return local[name](input as never, options);
      if (name === 'sendMessage') return forwardSend(host, parseSend(input), options);
      return forward(host, name, parseInput(runtimeOperations[name].input, input), options);
    };
    return [name, call];
  });
  return Object.fromEntries(calls);
}

function parseSend(input: unknown): Input<'sendMessage'> {
  try {
    return parseInput(runtimeOperations.sendMessage.input, input);
  } catch (error) {
    throw HoldfastError.from(error).withDelivery('not_sent');
  }
}

const searchOn = (host: RemoteHost, q: string) =>
  forward(host, 'search', { q, local: true }, { signal: AbortSignal.timeout(SEARCH_WITHIN_MS) }).then(
    ({ results }) => results,
    () => [],
  );
