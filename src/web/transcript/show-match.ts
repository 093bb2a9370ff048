const MOST_FRAMES = 30;

function rangeOf(words: string, within: Element): Range | undefined {
  const walker = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const start = walker.currentNode.textContent?.indexOf(words) ?? -1;
    if (start < 0) continue;
    const range = new Range();
    range.setStart(walker.currentNode, start);
    range.setEnd(walker.currentNode, start + words.length);
    return range;
  }
  return undefined;
}

/** Scrolls each box around a range, from the innermost out, to put the range in its middle. */
function center(range: Range, outermost: Element) {
  for (let box = range.startContainer.parentElement; box && outermost.contains(box); box = box.parentElement) {
    box.scrollTop += range.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
  }
}

/**
 * Marks the words that a search found and brings them into view, as one row may be many screens tall. The virtual list
 * takes a few frames to settle on the row. Gives a function that undoes it.
 */
export function showMatch(scroller: Element, words: string): () => void {
  let frame = 0;
  const look = (framesLeft: number) => {
    const row = scroller.querySelector('[aria-current]');
    const range = row ? rangeOf(words, row) : undefined;
    if (range) {
      CSS.highlights?.set('match', new Highlight(range));
      center(range, scroller);
    }
    if (framesLeft > 0) frame = requestAnimationFrame(() => look(framesLeft - 1));
  };
  look(MOST_FRAMES);
  return () => {
    cancelAnimationFrame(frame);
    CSS.highlights?.delete('match');
  };
}
