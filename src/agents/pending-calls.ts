interface Waiter {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Matches an agent's answers to the calls that wait for them. All reject when `closed` aborts. */
export class PendingCalls {
  readonly #waiters = new Map<string, Waiter>();
  readonly #closed: AbortSignal;

  constructor(closed: AbortSignal) {
    this.#closed = closed;
    closed.addEventListener('abort', () => {
      for (const id of this.#waiters.keys()) this.reject(id, closed.reason);
    });
  }

  /** The id is random, so it cannot collide with one that an earlier Holdfast sent to the same process. */
  call(send: (id: string) => void): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#closed.throwIfAborted();
      const id = crypto.randomUUID();
      this.#waiters.set(id, { resolve, reject });
      send(id);
    });
  }

  resolve(id: string, result: unknown): void {
    this.#waiters.get(id)?.resolve(result);
    this.#waiters.delete(id);
  }

  reject(id: string, error: unknown): void {
    this.#waiters.get(id)?.reject(error);
    this.#waiters.delete(id);
  }
}
