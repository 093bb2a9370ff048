import type { KeyboardEvent } from 'react';

const PAGE = 20;

/** Where a key moves the highlight in a list of `count`, taking the key if it does. */
export function indexAfterKey(event: KeyboardEvent, index: number, count: number): number | undefined {
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: PAGE,
    PageUp: -PAGE,
    End: count,
    Home: -count,
  };
  const step = steps[event.key];
  if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(count - 1, index + step));
}
