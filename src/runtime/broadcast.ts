import { setMaxListeners } from 'node:events';
import { Backlog } from '../protocol/backlog.ts';
import type { Update } from '../protocol/updates.ts';

/** Hands updates to any number of readers, each at its own pace. */
export class Broadcast {
  readonly #snapshot: () => Update;
  readonly #readers = new Set<Backlog>();
  readonly #closer = new AbortController();

  constructor(snapshot: () => Update) {
    this.#snapshot = snapshot;
    setMaxListeners(0, this.#closer.signal);
  }

  publish(update: Update, bytes?: number): void {
    for (const reader of this.#readers) reader.add(update, bytes);
  }

  async *updates(signal?: AbortSignal): AsyncGenerator<Update> {
    const backlog = new Backlog();
    this.#readers.add(backlog);
    try {
      yield* backlog.read(this.#snapshot, [signal, this.#closer.signal]);
    } finally {
      this.#readers.delete(backlog);
    }
  }

  close(): void {
    this.#closer.abort();
  }
}
