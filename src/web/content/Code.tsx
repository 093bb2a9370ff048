import { memo, useMemo } from 'react';
import { type ColoredLine, useColors } from './highlight.ts';
import './content.css';

const LONGEST_COLORED_LINE = 1000;

/** A browser shapes and paints a whole line again for each word that joins it, unless the line stands in pieces. */
function LongLine({ text }: { text: string }) {
  const pieces = text.match(/\n|[^\n]{1,500}/gu) ?? [];
  return pieces.map((piece, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a piece is known by its place
    <span key={index} className={piece === '\n' ? undefined : 'code-piece'}>
      {piece}
    </span>
  ));
}

/** Always shows `text` exactly: colours apply only as far as they still match it. */
export const CodeLine = memo(function CodeLine({ text, colors = [] }: { text: string; colors?: ColoredLine }) {
  if (text.length > LONGEST_COLORED_LINE) return <LongLine text={text} />;
  const spans = [];
  let offset = 0;
  for (const token of colors) {
    if (!text.startsWith(token.text, offset)) break;
    spans.push(
      <span key={spans.length} style={{ color: token.color }}>
        {token.text}
      </span>,
    );
    offset += token.text.length;
  }
  return [...spans, text.slice(offset)];
});

/** The height of `.code-part` counts on this. */
const PART_LINES = 50;

interface PartProps {
  text: string;
  colors: ColoredLine[];
}

const Part = memo(
  function Part({ text, colors }: PartProps) {
    const lines = text.split(/(?<=\n)/);
    return (
      <span className="code-part">
        {lines.slice(0, colors.length).map((line, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a line is known by its number
          <CodeLine key={index} text={line} colors={colors[index]} />
        ))}
        {lines.slice(colors.length).join('')}
      </span>
    );
  },
  (last, next) =>
    last.text === next.text &&
    last.colors.length === next.colors.length &&
    last.colors.every((line, index) => line === next.colors[index]),
);

/**
 * `language` is the label of a code fence, or a file's path. The lines stand in parts, so that a browser lays out and
 * paints only the last one again as the text grows.
 */
export function Code({ text, language }: { text: string; language?: string }) {
  const lines = useMemo(() => text.split(/\r?\n/), [text]);
  const colors = useColors(lines, language);
  const parts = [];
  for (let start = 0; start < lines.length; start += PART_LINES) {
    const end = start + PART_LINES;
    const own = lines.slice(start, end).join('\n') + (end < lines.length ? '\n' : '');
    parts.push(<Part key={start} text={own} colors={colors.slice(start, end)} />);
  }
  return <code className="code">{parts}</code>;
}
