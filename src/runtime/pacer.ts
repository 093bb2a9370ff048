/** Up to this many runs go at once; the allowance comes back at one run for each interval. */
const BURST = 24;
const INTERVAL_MS = 4;

/** Runs work at once when asked, and spaces it out only under sustained load, so that it then works in batches. */
export class Pacer {
  readonly #work: () => void;
  #allowance = BURST;
  #countedAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(work: () => void) {
    this.#work = work;
  }

  ask(): void {
    if (this.#timer) return;
    const now = performance.now();
    this.#allowance = Math.min(BURST, this.#allowance + (now - this.#countedAt) / INTERVAL_MS);
    this.#countedAt = now;
    if (this.#allowance < 1) return void this.askIn(2 * INTERVAL_MS);
    this.#allowance -= 1;
    this.#work();
  }

  askIn(delayMs: number): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#work();
    }, delayMs);
  }

  cancel(): void {
    clearTimeout(this.#timer);
  }
}
