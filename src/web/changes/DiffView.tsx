import { TextQuote } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, useMemo, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { DiffLines } from '../content/DiffLines.tsx';
import { parseDiff } from '../content/diff.ts';
import { Button } from '../ui/Button.tsx';
import { plural } from '../ui/format.ts';
import { useIsTouch } from '../ui/useMedia.ts';
import { indexAfterKey } from './index-after-key.ts';
import { quoteOf } from './quote.ts';

function lineAt(element: EventTarget): number | undefined {
  const line = element instanceof Element ? element.closest<HTMLElement>('[data-line]') : null;
  return line ? Number(line.dataset.line) : undefined;
}

interface DiffViewProps {
  path: string;
  patch: string;
  split: boolean;
  onQuote(text: string): void;
}

/** One file's diff. A click, a drag or the arrow keys select lines, and Shift or a second tap extends the selection. */
export function DiffView({ path, patch, split, onQuote }: DiffViewProps) {
  const blocks = useMemo(() => parseDiff(patch), [patch]);
  const lines = useMemo(() => blocks.flatMap((block) => block.lines), [blocks]);
  const scroller = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const isTouch = useIsTouch();
  const pressedLine = useRef<number>(undefined);
  // A selection belongs to the patch that it was made in: after the next edit, other lines would be in its place.
  const [made, setMade] = useState<{ patch: string; anchor: number; head: number }>();
  const ends = made?.patch === patch ? made : undefined;
  const selection = useMemo(
    () => ends && ([Math.min(ends.anchor, ends.head), Math.max(ends.anchor, ends.head)] as const),
    [ends],
  );
  const select = (head: number, anchor = head) => setMade({ patch, anchor, head });

  const quote = () => {
    if (selection) onQuote(quoteOf(path, lines.slice(selection[0], selection[1] + 1)));
    setMade(undefined);
  };

  const onMouseDown = (event: MouseEvent) => {
    pressedLine.current = (event.shiftKey || isTouch) && ends ? ends.anchor : lineAt(event.target);
    if (event.shiftKey) event.preventDefault();
  };
  const onMouseOver = ({ buttons, target }: MouseEvent) => {
    const line = lineAt(target);
    if (buttons === 1 && line !== undefined && pressedLine.current !== undefined) select(line, pressedLine.current);
  };
  const onMouseUp = ({ target }: MouseEvent) => {
    const [line, anchor] = [lineAt(target), pressedLine.current];
    pressedLine.current = undefined;
    if (line === undefined || anchor === undefined) return;
    if (line === anchor && selection?.every((end) => end === line)) setMade(undefined);
    else select(line, anchor);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (selection && (event.key === 'Enter' || event.key === 'Escape')) {
      event.preventDefault();
      return event.key === 'Enter' ? quote() : setMade(undefined);
    }
    const firstInView = blocks[list.current?.findItemIndex(list.current.scrollOffset) ?? 0]?.lines[0]?.index ?? 0;
    const line = indexAfterKey(event, ends?.head ?? firstInView - 1, lines.length);
    if (line === undefined) return;
    select(line, event.shiftKey ? ends?.anchor : line);
    const drawn = scroller.current?.querySelector(`[data-line="${line}"]`);
    const block = blocks.findLastIndex(({ lines: [first] }) => first && first.index <= line);
    if (drawn) drawn.scrollIntoView({ block: 'nearest' });
    else list.current?.scrollToIndex(block, { align: line === 0 ? 'start' : 'end' });
  };

  return (
    <>
      <section
        ref={scroller}
        className="diff-view"
        aria-label={`Diff of ${path}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it and selects its lines
        tabIndex={0}
        {...{ onKeyDown, onMouseDown, onMouseOver, onMouseUp }}
      >
        <Virtualizer ref={list} data={blocks}>
          {(block, index) => <DiffLines key={index} block={block} path={path} split={split} selection={selection} />}
        </Virtualizer>
      </section>
      <div className="changes-footer">
        <span className="grow muted" role="status">
          {selection
            ? `${plural(selection[1] - selection[0] + 1, 'line')} selected`
            : 'Select lines to quote them in your message'}
        </span>
        {selection && (
          <Button variant="primary" icon={TextQuote} onClick={quote}>
            Quote
          </Button>
        )}
      </div>
    </>
  );
}
