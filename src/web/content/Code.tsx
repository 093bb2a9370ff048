import { memo, useMemo } from 'react';
import { type ColoredLine, useColors } from './highlight.ts';
import './content.css';

/** Always shows `text` exactly: colours apply only as far as they still match it. */
export const CodeLine = memo(function CodeLine({ text, colors = [] }: { text: string; colors?: ColoredLine }) {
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

/** `language` is the label of a code fence, or a file's path. */
export function Code({ text, language }: { text: string; language?: string }) {
  const lines = useMemo(() => text.split(/\r?\n/), [text]);
  const colors = useColors(lines, language);
  const colored = colors.slice(0, lines.length).map((line, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a line is known by its number
    <CodeLine key={index} text={`${lines[index]}${index < lines.length - 1 ? '\n' : ''}`} colors={line} />
  ));
  return (
    <code className="code">
      {colored}
      {lines.slice(colored.length).join('\n')}
    </code>
  );
}
