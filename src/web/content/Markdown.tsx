import type { MarkedToken, Token, Tokens } from 'marked';
import { memo, type ReactNode, useMemo, useRef } from 'react';
import { type Blocks, closeOpenSpan, parseBlocks } from './blocks.ts';
import { Code } from './Code.tsx';
import { CopyButton } from './CopyButton.tsx';
import { inPieces } from './pieces.ts';
import './markdown.css';

/** Nothing in `text` fetches or runs: HTML stays text, and an image becomes a link to it. */
export const Markdown = memo(function Markdown({ text, streaming }: { text: string; streaming?: boolean }) {
  const last = useRef<Blocks>(undefined);
  const { settled, open } = useMemo(() => {
    last.current = parseBlocks(text, last.current);
    const closed = streaming ? closeOpenSpan(text, last.current) : text;
    return closed === text ? last.current : parseBlocks(closed, last.current);
  }, [text, streaming]);
  return <div className="markdown">{render([...settled, ...(streaming ? open.flatMap(inPieces) : open)])}</div>;
});

const byPosition = <Item,>(items: Item[], show: (item: Item, key: number) => ReactNode) => items.map(show);

const render = (tokens: Token[]) => byPosition(tokens, (token, key) => <Node key={key} token={token as MarkedToken} />);

const Node = memo(function Node({ token }: { token: MarkedToken }): ReactNode {
  switch (token.type) {
    case 'paragraph':
      return <p data-continues={('continues' in token && token.continues) || undefined}>{render(token.tokens)}</p>;
    case 'heading':
      // One level for all, since a reply may start at any depth and the page's outline must have no gaps.
      return <h2 data-depth={token.depth}>{render(token.tokens)}</h2>;
    case 'blockquote':
      return <blockquote>{render(token.tokens)}</blockquote>;
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{render(token.items)}</ol>
      ) : (
        <ul>{render(token.items)}</ul>
      );
    case 'list_item':
      return <li data-task={token.task || undefined}>{render(token.tokens)}</li>;
    case 'checkbox':
      return <input type="checkbox" checked={token.checked} disabled aria-label={token.checked ? 'Done' : 'To do'} />;
    case 'code':
      return <CodeBlock text={token.text} language={token.lang?.split(/[\s:]/)[0]} />;
    case 'table':
      return <Table table={token} />;
    case 'hr':
      return <hr />;
    case 'html':
      return token.block ? <p className="markdown-raw">{token.text.trimEnd()}</p> : token.text;
    case 'strong':
    case 'em':
    case 'del':
      return <token.type>{render(token.tokens)}</token.type>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'link':
      return <Link href={token.href}>{render(token.tokens)}</Link>;
    case 'image':
      return <Link href={token.href}>Image: {decodeEntities(token.text) || token.href}</Link>;
    case 'br':
      return <br />;
    case 'text':
      return token.tokens ? render(token.tokens) : decodeEntities(token.text);
    case 'escape':
      return token.text;
    default:
      return null;
  }
});

function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(`<body>${entity}`, 'text/html').body.textContent,
  );
}

function Link({ href, children }: { href: string; children: ReactNode }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>;
  const address = decodeEntities(href);
  return (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function CodeBlock({ text, language }: { text: string; language?: string }) {
  return (
    <div className="markdown-code">
      <div className="markdown-code-tools">
        {language}
        <CopyButton text={text} label="Copy code" />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre tabIndex={0}>
        <Code text={text} language={language} />
      </pre>
    </div>
  );
}

function Table({ table }: { table: Tokens.Table }) {
  const row = (cells: Tokens.TableCell[], key: number) => (
    <tr key={key}>
      {byPosition(cells, ({ header, align, tokens }, column) => {
        const Cell = header && tokens.length > 0 ? 'th' : 'td';
        return (
          <Cell key={column} data-align={align}>
            {render(tokens)}
          </Cell>
        );
      })}
    </tr>
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="markdown-table" tabIndex={0}>
      <table>
        <thead>{row(table.header, 0)}</thead>
        <tbody>{byPosition(table.rows, row)}</tbody>
      </table>
    </div>
  );
}
