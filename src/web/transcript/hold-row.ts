import type { VirtualizerHandle } from 'virtua';

/**
 * Keeps a row in place through the next frame, in which the rows just added above it are measured. The list does so
 * only until its timer says that scrolling has ended, which may be sooner. After that, a new row that reaches into view
 * would push the rest down by all that it exceeds its estimate.
 */
export function holdRow(scroller: HTMLElement, list: VirtualizerHandle, index: number): void {
  const top = () => list.getItemOffset(index) - scroller.scrollTop;
  requestAnimationFrame(() => {
    if (list.findItemIndex(scroller.scrollTop) >= index) return;
    const before = top();
    // Observers report oldest first, so this one comes after the list's own and before the frame is painted.
    const measured = new ResizeObserver(() => {
      measured.disconnect();
      const moved = top() - before;
      if (Math.abs(moved) >= 1) scroller.scrollBy({ top: moved });
    });
    measured.observe(scroller);
  });
}
