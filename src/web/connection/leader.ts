const LOCK = 'holdfast.stream';

interface Leadership {
  /** Takes the lead from whichever tab has it. */
  seize(): void;
  /** Gives up the lead, and its place in line. */
  resign(): void;
}

/**
 * Runs `lead` in one tab at a time, until its signal aborts. A tab that loses the lead waits in line for it, and gets
 * it when the tabs before it have closed.
 */
export function contendForLead(lead: (signal: AbortSignal) => void): Leadership {
  let attempt = new AbortController();

  function request(steal: boolean) {
    attempt.abort();
    attempt = new AbortController();
    const { signal } = attempt;
    // Over plain HTTP to another machine there are no locks, and each tab leads itself.
    if (!isSecureContext) return lead(signal);
    const hold = async () => {
      if (signal.aborted) return;
      lead(signal);
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
    };
    navigator.locks.request(LOCK, steal ? { steal } : { signal }, hold).catch((error: DOMException) => {
      if (signal.aborted) return;
      if (error.name === 'AbortError') request(false);
      else lead(signal);
    });
  }

  return { seize: () => request(true), resign: () => attempt.abort() };
}
