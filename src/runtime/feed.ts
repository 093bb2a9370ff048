import { setMaxListeners } from 'node:events';
import { Backlog } from '../protocol/backlog.ts';
import { messageOf } from '../protocol/errors.ts';
import type { Update } from '../protocol/updates.ts';
import type { Store } from '../store/store.ts';

/** Carries what happens in every session to those who follow them all. */
export class Feed {
  readonly #store: Store;
  readonly #onError: (error: unknown) => void;
  readonly #readers = new Set<Backlog>();
  readonly #problems = new Map<object, string>();
  readonly #closer = new AbortController();

  constructor(store: Store, onError: (error: unknown) => void) {
    this.#store = store;
    this.#onError = onError;
    setMaxListeners(0, this.#closer.signal);
  }

  publish(update: Update, bytes?: number): void {
    for (const reader of this.#readers) reader.add(update, bytes);
  }

  /** Says that work which belongs to no call is stuck on `error`, or with null that it goes on. */
  reportProblem(source: object, error: unknown): void {
    if (this.#problems.has(source) === (error !== null)) return;
    if (error === null) this.#problems.delete(source);
    else this.#problems.set(source, messageOf(error));
    if (error !== null) this.#onError(error);
    this.publish({ type: 'problem', problem: this.#problem });
  }

  async *updates(signal?: AbortSignal): AsyncGenerator<Update> {
    const backlog = new Backlog();
    const snapshot = (): Update => ({
      type: 'snapshot',
      sessions: this.#store.sessions(),
      hosts: [],
      problem: this.#problem,
    });
    this.#readers.add(backlog);
    try {
      yield* backlog.read(snapshot, [signal, this.#closer.signal]);
    } finally {
      this.#readers.delete(backlog);
    }
  }

  close(): void {
    this.#closer.abort();
  }

  get #problem(): string | null {
    return [...this.#problems.values()][0] ?? null;
  }
}
