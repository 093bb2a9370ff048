import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ServerApi } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { type Host, type Update, updateSchema } from '../../protocol/updates.ts';
import type { Address } from './address.ts';
import { badData, checked, checkedError } from './checks.ts';
import type { Mirror } from './mirror.ts';
import { plain } from './ssh-failure.ts';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 15_000;
/** Failed logins that come too often get an address banned. */
const RETRY_FOR_PERSON_MS = 300_000;
/** A link that lasted this long was sound, and its backoff starts again. */
const SOUND_MS = 5000;
/** Covers ssh, the user's login scripts and the start of a server. */
const CONNECT_MS = 45_000;

/** One machine: keeps a link to it, and keeps its mirror up to date. */
export class RemoteHost {
  readonly address: Address;
  readonly mirror: Mirror;
  /** Resolves when the first attempt to connect has succeeded or failed. */
  readonly tried: Promise<unknown>;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #closer = new AbortController();
  #standing: Pick<Host, 'state' | 'problem'> = { state: 'connecting' };
  #api: ServerApi | undefined;
  #link: AbortController | undefined;

  constructor(address: Address, mirror: Mirror, env: NodeJS.ProcessEnv, onChange: () => void) {
    this.address = address;
    this.mirror = mirror;
    this.#changes.on('change', onChange);
    this.tried = once(this.#changes, 'change');
    void this.#stayConnected(env);
  }

  get summary(): Host {
    return { name: this.address.name, destination: this.address.destination, ...this.#standing };
  }

  /** Its unchecked API. Throws at once while there is no link. */
  get api(): ServerApi {
    if (this.#api) return this.#api;
    const { name, state, problem = '' } = this.summary;
    throw new HoldfastError('unreachable', `The host ${name} is ${state}. ${problem}`.trim());
  }

  /** Waits for a link, and rejects if the host is removed or `signal` aborts first. */
  async online(signal?: AbortSignal): Promise<void> {
    while (!this.#api) {
      this.#closer.signal.throwIfAborted();
      await once(this.#changes, 'change', { signal });
    }
  }

  /** Ends the present link. The next is made as after any cut. */
  drop(reason: unknown): void {
    this.#link?.abort(reason);
  }

  close(): void {
    this.#closer.abort(new HoldfastError('unreachable', `The link to ${this.address.name} was closed.`));
    this.#link?.abort();
    this.#api = undefined;
    this.#changes.emit('change');
  }

  async #stayConnected(env: NodeJS.ProcessEnv): Promise<void> {
    const { signal } = this.#closer;
    for (let retryMs = FIRST_RETRY_MS; !signal.aborted; retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS)) {
      const began = Date.now();
      const failure = HoldfastError.from(checkedError(await this.#followUntilFailure(env)));
      if (signal.aborted) return;
      if (this.#api && Date.now() - began > SOUND_MS) retryMs = FIRST_RETRY_MS;
      this.#api = undefined;
      this.#stand({ state: 'offline', problem: plain(failure.message) });
      const waitMs =
        failure.code === 'forbidden' ? RETRY_FOR_PERSON_MS : failure.needsPerson ? LONGEST_RETRY_MS : retryMs;
      await sleep(waitMs, undefined, { signal }).catch(() => {});
    }
  }

  async #followUntilFailure(env: NodeJS.ProcessEnv): Promise<unknown> {
    const link = new AbortController();
    this.#link = link;
    const tooSlow = new HoldfastError('unreachable', `Holdfast did not answer there within ${CONNECT_MS / 1000} s.`);
    const deadline = setTimeout(() => link.abort(tooSlow), CONNECT_MS);
    try {
      const { connectTo } = await import('./connection.ts');
      const api = await connectTo(this.address, env, link);
      for await (const frame of api.updates({ signal: link.signal })) {
        clearTimeout(deadline);
        await this.#take(checked(updateSchema, frame), api, link.signal);
      }
      return link.signal.reason;
    } catch (error) {
      return link.signal.reason ?? error;
    } finally {
      clearTimeout(deadline);
      link.abort();
    }
  }

  async #take(update: Update, api: ServerApi, signal: AbortSignal): Promise<void> {
    if (!this.#api && update.type !== 'snapshot') throw badData('it did not begin with a snapshot');
    await this.mirror.take(update, signal);
    signal.throwIfAborted();
    if (update.type !== 'snapshot' && update.type !== 'problem') return;
    this.#api = api;
    this.#stand({ state: 'online', problem: update.problem === null ? undefined : plain(update.problem) });
  }

  #stand(standing: Pick<Host, 'state' | 'problem'>): void {
    if (standing.state === this.#standing.state && standing.problem === this.#standing.problem) return;
    this.#standing = standing;
    this.#changes.emit('change');
  }
}
