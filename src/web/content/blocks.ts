import { Lexer, type Links, type Token } from 'marked';

/** Past this, a text is a dump rather than prose, and parsing it would hold up the page. */
const MAX_CHARACTERS = 500_000;

/** Markdown, split into the blocks that more text cannot change and those that it still can. */
export interface Blocks {
  settled: Token[];
  settledText: string;
  open: Token[];
}

const NONE: Blocks = { settled: [], settledText: '', open: [] };

/** Matching marks of emphasis takes time by the square of their number, and no prose has this many in a paragraph. */
const MAX_MARKS = 500;

class BoundedLexer extends Lexer {
  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if ((text.match(/[_*~]+/g)?.length ?? 0) <= MAX_MARKS) return super.inlineTokens(text, tokens);
    tokens.push({ type: 'text', raw: text, text });
    return tokens;
  }
}

function lex(text: string): Token[] & { links?: Links } {
  const plain = [{ type: 'html', block: true, raw: text, text }];
  if (text.length > MAX_CHARACTERS) return plain;
  try {
    return new BoundedLexer().lex(text);
  } catch {
    // Thousands of nested quotes or lists overflow the parser's stack.
    return plain;
  }
}

/** When `source` continues the text of `last`, only the open blocks are parsed again, and the rest keep their identity. */
export function parseBlocks(source: string, last: Blocks = NONE): Blocks {
  const text = source.replace(/\r\n?/g, '\n');
  const { settled, settledText } = text.startsWith(last.settledText) ? last : NONE;
  const rest = text.slice(settledText.length);
  const tokens = lex(rest);
  // The definition of a link changes blocks that are far from it.
  if (Object.keys(tokens.links ?? {}).length > 0) return { ...NONE, open: settledText ? lex(text) : tokens };
  // The last block may yet turn out to belong to the one before it, so a block settles only after a later blank line.
  const lastBlock = tokens.findLastIndex(({ type }) => type !== 'space');
  const count = tokens.findLastIndex(({ type }, index) => type === 'space' && index < lastBlock - 1) + 1;
  const settling = tokens.slice(0, count);
  const settlingText = settling.map(({ raw }) => raw).join('');
  if (count === 0 || !rest.startsWith(settlingText)) return { settled, settledText, open: tokens };
  return { settled: [...settled, ...settling], settledText: settledText + settlingText, open: tokens.slice(count) };
}

/** Closes the code or bold span that a streaming text is in the middle of, so that its marks never flash up. */
export function closeOpenSpan(text: string, { open }: Blocks): string {
  const last = open.at(-1);
  if (last?.type !== 'paragraph' && last?.type !== 'list') return text;
  const line = text.slice(text.lastIndexOf('\n') + 1).replace(/`[^`]+`/g, 'code');
  if (/^[^`]*`[^`]+$/.test(line)) return `${text}\``;
  return /^[^*]*\*\*[^*\s][^*]*$/.test(line.replace(/\*\*[^*]+\*\*/g, '')) ? `${text.trimEnd()}**` : text;
}
