import type { Update } from './updates.ts';

const MOST_BYTES = 32 * 1024 * 1024;
/** Counted for each update beside the size of its events. */
const OVERHEAD_BYTES = 4096;

/** What one reader of updates has yet to take. A reader that falls too far behind gets a snapshot in its place. */
export class Backlog {
  /** Undefined while a snapshot is due. */
  #updates: Update[] | undefined;
  #bytes = 0;
  #wake: (() => void) | undefined;

  add(update: Update, bytes = 0): void {
    this.#bytes += bytes + OVERHEAD_BYTES;
    if (this.#bytes > MOST_BYTES) this.#updates = undefined;
    this.#updates?.push(update);
    this.#wake?.();
  }

  /** `snapshot` must reflect every update added so far, and none that is added later. */
  async *read(snapshot: () => Update, signals: (AbortSignal | undefined)[]): AsyncGenerator<Update> {
    const wake = () => this.#wake?.();
    for (const signal of signals) signal?.addEventListener('abort', wake);
    try {
      while (!signals.some((signal) => signal?.aborted)) {
        const updates = this.#updates ?? [snapshot()];
        [this.#updates, this.#bytes] = [[], 0];
        if (updates.length > 0) yield* updates;
        else await new Promise<void>((resolve) => (this.#wake = resolve));
      }
    } finally {
      for (const signal of signals) signal?.removeEventListener('abort', wake);
    }
  }
}
