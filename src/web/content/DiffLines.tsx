import { memo, useMemo } from 'react';
import { CodeLine } from './Code.tsx';
import { type DiffBlock, type DiffLine, sideBySide } from './diff.ts';
import { revealHidden } from './hidden-characters.ts';
import { type ColoredLine, useColors } from './highlight.ts';
import './diff.css';

const LONGEST_LINE = 10_000;

const shown = (text: string) =>
  revealHidden(text.slice(0, LONGEST_LINE)) +
  (text.length > LONGEST_LINE ? ` … and ${(text.length - LONGEST_LINE).toLocaleString('en')} more characters` : '');

/** Each side of a diff is coloured as code of its own. */
function useSideColors(
  block: DiffBlock,
  without: DiffLine['sign'],
  path: string,
): Map<DiffLine, ColoredLine | undefined> {
  const lines = useMemo(() => block.lines.filter(({ sign }) => sign !== without), [block, without]);
  const colors = useColors(
    useMemo(() => lines.map(({ text }) => shown(text)), [lines]),
    path,
  );
  return new Map(lines.map((line, index) => [line, colors[index]]));
}

interface DiffLinesProps {
  block: DiffBlock;
  path: string;
  split?: boolean;
  /** The indexes of the first and the last selected line. */
  selection?: readonly [number, number];
}

export const DiffLines = memo(function DiffLines({ block, path, split, selection }: DiffLinesProps) {
  const oldColors = useSideColors(block, '+', path);
  const newColors = useSideColors(block, '-', path);
  const show = (line: DiffLine | undefined, sides: ('oldNumber' | 'newNumber')[], key?: number) => {
    if (!line) return <div className="diff-line" data-empty />;
    const selected = selection && line.index >= selection[0] && line.index <= selection[1];
    return (
      <div
        key={key}
        className="diff-line"
        data-sign={line.sign}
        data-line={line.index}
        data-selected={selected || undefined}
      >
        {(line.oldNumber ?? line.newNumber) !== undefined &&
          sides.map((side) => <span key={side} className="diff-number" data-number={line[side]} />)}
        <span className="diff-sign">{line.sign}</span>
        <code className="code">
          <CodeLine text={shown(line.text)} colors={newColors.get(line) ?? oldColors.get(line)} />
        </code>
      </div>
    );
  };
  return (
    <div className="diff">
      {block.header && (block.header !== '@@' || block.lines[0]?.index !== 0) && (
        <div className="diff-header truncate">{block.header === '@@' ? '⋯' : block.header}</div>
      )}
      {split
        ? sideBySide(block.lines).map(([before, after]) => (
            <div key={(before ?? after)?.index} className="diff-pair">
              {show(before, ['oldNumber'])}
              {show(after, ['newNumber'])}
            </div>
          ))
        : block.lines.map((line) => show(line, ['oldNumber', 'newNumber'], line.index))}
    </div>
  );
});

export function DiffStat({ additions, deletions }: { additions: number; deletions: number }) {
  return (
    <span className="diff-stat">
      {additions > 0 && <span data-sign="+">+{additions.toLocaleString('en')}</span>}
      {deletions > 0 && <span data-sign="-">−{deletions.toLocaleString('en')}</span>}
    </span>
  );
}
