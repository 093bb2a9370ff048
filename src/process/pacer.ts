/** Up to this many runs go at once; the allowance comes back at one run for each interval. */
const BURST = 32;
const INTERVAL_MS = 4;

/** Runs work at once when asked, and spaces it out only under sustained load, so that it then works in batches. */
export class Pacer {
  readonly #work: () => void;
  #allowance = BURST;
  #countedAt = 0;
  #isWaiting = false;

  constructor(work: () => void) {
    this.#work = work;
  }

  ask(): void {
    if (this.#isWaiting) return;
    const now = performance.now();
    this.#allowance = Math.min(BURST, this.#allowance + (now - this.#countedAt) / INTERVAL_MS);
    this.#countedAt = now;
    if (this.#allowance >= 1) {
      this.#allowance -= 1;
      this.#work();
      return;
    }
    this.#isWaiting = true;
    setTimeout(() => {
      this.#isWaiting = false;
      this.#work();
    }, 2 * INTERVAL_MS);
  }
}
