import { messageOf } from '../protocol/errors.ts';
import type { Store } from '../store/store.ts';
import { Broadcast } from './broadcast.ts';

/** Carries what happens in every session to those who follow them all. */
export class Feed extends Broadcast {
  readonly #onError: (error: unknown) => void;
  readonly #problems = new Map<object, string>();

  constructor(store: Store, onError: (error: unknown) => void) {
    super(() => ({ type: 'snapshot', sessions: store.sessions(), hosts: [], problem: this.#problem }));
    this.#onError = onError;
  }

  /** Says that work which belongs to no call is stuck on `error`, or with null that it goes on. */
  reportProblem(source: object, error: unknown): void {
    if (this.#problems.has(source) === (error !== null)) return;
    if (error === null) this.#problems.delete(source);
    else this.#problems.set(source, messageOf(error));
    if (error !== null) this.#onError(error);
    this.publish({ type: 'problem', problem: this.#problem });
  }

  get #problem(): string | null {
    return [...this.#problems.values()][0] ?? null;
  }
}
