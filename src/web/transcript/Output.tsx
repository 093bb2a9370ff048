import { useState } from 'react';
import { AnsiText } from '../content/AnsiText.tsx';
import { plainText } from '../content/ansi.ts';
import { Code } from '../content/Code.tsx';
import { CopyButton } from '../content/CopyButton.tsx';
import { formatCount } from '../ui/format.ts';

const FIRST_CHARACTERS = 20_000;

interface OutputProps {
  text: string;
  /** Shows the end first, where a command says how it went. */
  tail?: boolean;
  /** The file that the text is from. */
  path?: string;
}

/** Draws only a part of a large output, until the reader asks for more. */
export function Output({ text, tail, path }: OutputProps) {
  const [limit, setLimit] = useState(FIRST_CHARACTERS);
  const part = (tail ? text.slice(-limit) : text.slice(0, limit)).trimEnd();
  const more = text.length > limit && (
    <button type="button" className="sheet-more" onClick={() => setLimit(limit * 4)}>
      Show {tail ? 'earlier' : 'more'} ({formatCount(text.length - limit)} characters left)
    </button>
  );
  if (!text.trim()) return <p className="sheet output-none">No output</p>;
  return (
    <div className="sheet output">
      {tail && more}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="output-scroll" data-tail={tail || undefined} tabIndex={0}>
        <pre>{path ? <Code text={plainText(part)} language={path} /> : <AnsiText text={part} />}</pre>
      </div>
      {!tail && more}
      <CopyButton text={() => plainText(text)} label="Copy output" />
    </div>
  );
}
