import { type RefObject, useEffect, useLayoutEffect, useRef } from 'react';
import type { VirtualizerHandle } from 'virtua';
import { holdRow } from './hold-row.ts';
import type { LogView, LogWindow } from './log-window.ts';

/** The next page is fetched when the reader is this many rows from the edge of those that are loaded. */
const ROWS_AHEAD = 12;

interface Paging {
  log: LogWindow;
  view: LogView;
  scroller: RefObject<HTMLElement | null>;
  list: RefObject<VirtualizerHandle | null>;
  /** The scroller is kept at its end, so it has no other place to hold. */
  following: boolean;
}

/** `shift` says that rows have just been added above, so the list must hold its place from the end. */
export function usePaging({ log, view, scroller, list, following }: Paging) {
  const { fold, hasOlder, hasNewer, error } = view;
  const drawn = useRef(view);
  const wasOpen = drawn.current.opened;
  const shift = wasOpen && drawn.current.fold !== fold;
  const gotNewer = wasOpen && hasNewer && drawn.current !== view;
  useLayoutEffect(() => {
    const added = fold.items.length - drawn.current.fold.items.length;
    if (shift && !following && scroller.current && list.current) holdRow(scroller.current, list.current, added);
    drawn.current = view;
  });

  const loadNearby = () => {
    if (!list.current || error) return;
    const { scrollOffset, viewportSize, findItemIndex } = list.current;
    if (hasOlder && findItemIndex(scrollOffset) < ROWS_AHEAD) void log.loadOlder();
    if (hasNewer && findItemIndex(scrollOffset + viewportSize) > fold.items.length - ROWS_AHEAD) void log.loadNewer();
  };
  // A page may bring too few rows to scroll, as when it is all one subagent's steps.
  useEffect(() => {
    if (shift || gotNewer || fold.items.length < 3 * ROWS_AHEAD) loadNearby();
  });

  return { shift, loadNearby };
}
