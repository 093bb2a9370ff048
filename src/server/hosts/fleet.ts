import type { Api } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import type { Session } from '../../protocol/session.ts';
import type { Host } from '../../protocol/updates.ts';
import { Broadcast } from '../../runtime/broadcast.ts';
import type { Address } from './address.ts';
import { HostFiles } from './host-files.ts';
import { Mirror, type MirrorOwner } from './mirror.ts';
import { RemoteHost } from './remote-host.ts';

export interface FleetOptions {
  dataDir: string;
  /** The environment for ssh. By default, this process's. */
  env?: NodeJS.ProcessEnv;
  onError?(error: unknown): void;
}

/** Every remote host. */
export class Fleet {
  /** A snapshot of the remote sessions, then what happens to them. */
  readonly feed = new Broadcast(() => ({
    type: 'snapshot',
    sessions: this.sessions,
    hosts: this.summaries,
    problem: null,
  }));
  readonly #hosts = new Map<string, RemoteHost>();
  readonly #env: NodeJS.ProcessEnv;
  readonly #owner: MirrorOwner;

  constructor(local: Api, { dataDir, env = process.env, onError = console.error }: FleetOptions) {
    this.#env = env;
    this.#owner = {
      files: new HostFiles(dataDir),
      publish: (update) => this.feed.publish(update, JSON.stringify(update).length),
      localIds: async () => new Set((await local.listSessions({})).sessions.map(({ id }) => id)),
      isMirrored: (sessionId) => !!this.ownerOf(sessionId),
      onError,
    };
    for (const address of this.#owner.files.addresses()) this.#connect(address);
  }

  get hosts(): RemoteHost[] {
    return [...this.#hosts.values()];
  }

  get summaries(): Host[] {
    return this.hosts.map(({ summary }) => summary);
  }

  get sessions(): Session[] {
    return this.hosts.flatMap(({ mirror }) => [...mirror.sessions.values()]);
  }

  ownerOf(sessionId: string): RemoteHost | undefined {
    return this.hosts.find(({ mirror }) => mirror.sessions.has(sessionId));
  }

  named(name: string): RemoteHost {
    const host = this.#hosts.get(name);
    if (host) return host;
    throw new HoldfastError('not_found', `There is no host ${name}.`);
  }

  /** Resolves after the first attempt to connect. Adding a host again makes a new attempt at once. */
  async add(given: Address): Promise<Host> {
    const earlier = this.#hosts.get(given.name);
    const kept = earlier?.address.destination === given.destination ? earlier.address : undefined;
    const address = { ...given, command: given.command ?? kept?.command, dataDir: given.dataDir ?? kept?.dataDir };
    const isUsed = earlier && (earlier.summary.state === 'online' || earlier.mirror.sessions.size > 0);
    if (isUsed && earlier.address.destination !== address.destination) {
      throw new HoldfastError(
        'conflict',
        `${address.name} already names ${earlier.address.destination}. Remove it first.`,
      );
    }
    this.#owner.files.saveAddresses([...this.#addressesBut(address.name), address]);
    earlier?.close();
    const host = this.#connect(address, earlier?.mirror);
    this.#announce();
    await host.tried;
    return host.summary;
  }

  remove(name: string): void {
    const host = this.named(name);
    this.#owner.files.saveAddresses(this.#addressesBut(name));
    this.#hosts.delete(name);
    host.close();
    host.mirror.forget();
  }

  close(): void {
    this.feed.close();
    for (const host of this.hosts) {
      host.close();
      host.mirror.flush();
    }
  }

  #connect(address: Address, mirror = new Mirror(address.name, this.#owner)): RemoteHost {
    const host = new RemoteHost(address, mirror, this.#env, () => this.#announce());
    this.#hosts.set(address.name, host);
    return host;
  }

  #addressesBut(name: string): Address[] {
    return this.hosts.map(({ address }) => address).filter((address) => address.name !== name);
  }

  #announce(): void {
    this.feed.publish({ type: 'hosts', hosts: this.summaries });
  }
}
