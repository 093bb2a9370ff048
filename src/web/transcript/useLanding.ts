import { type RefObject, useLayoutEffect } from 'react';
import type { VirtualizerHandle } from 'virtua';
import { chosenMatch } from '../history/search.tsx';
import { useStore } from '../ui/store.ts';
import { holds } from './context.ts';
import type { LogView } from './log-window.ts';
import { showMatch } from './show-match.ts';

const CONTEXT_ABOVE_PX = 80;

interface Landing {
  view: LogView;
  focusEventId?: number;
  scroller: RefObject<HTMLElement | null>;
  list: RefObject<VirtualizerHandle | null>;
  /** Stops following the end. */
  leave(): void;
}

/** Scrolls to the event that a transcript was opened at, and marks the words if a search led there. */
export function useLanding({ view: { opened, fold, focusId }, focusEventId, scroller, list, leave }: Landing): void {
  const chosen = useStore(chosenMatch);
  const match = chosen?.eventId === focusEventId ? chosen : undefined;
  // biome-ignore lint/correctness/useExhaustiveDependencies: it lands once for each choice, not for each later page
  useLayoutEffect(() => {
    if (!opened || focusEventId === undefined || !scroller.current) return;
    const index = fold.items.findIndex((item) => holds(item, focusId));
    leave();
    list.current?.scrollToIndex(index < 0 ? fold.items.length - 1 : index, { offset: -CONTEXT_ABOVE_PX });
    return match && showMatch(scroller.current, match.snippet[1]);
  }, [opened, match]);
}
