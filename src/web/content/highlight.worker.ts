import { createCssVariablesTheme, createHighlighterCoreSync, type GrammarState } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import type { ColoredLine, HighlightAnswer, HighlightRequest } from './highlight.ts';
import { GRAMMARS, languageOf } from './languages.ts';

const CHUNK_LINES = 20;
const CHUNKS_KEPT = 500;

const theme = createCssVariablesTheme({ variablePrefix: '--code-' });
// The page's security policy allows no WebAssembly, which the default engine needs.
const shiki = createHighlighterCoreSync({ themes: [theme], langs: [], engine: createJavaScriptRegexEngine() });

interface Chunk {
  id: number;
  lines: ColoredLine[];
  state?: GrammarState;
}

/** By their text and the chunk before them, so code that streams in is not read again from its start. */
const chunks = new Map<string, Chunk>();
let lastChunkId = 0;

function readChunk(code: string, lang: string, before?: Chunk): Chunk {
  const key = `${before?.id ?? lang}\n${code}`;
  const known = chunks.get(key);
  if (known) return known;
  const { tokens, grammarState } = shiki.codeToTokens(code, {
    lang,
    theme,
    grammarState: before?.state,
    tokenizeMaxLineLength: 1000,
    tokenizeTimeLimit: 0,
  });
  const lines = tokens.map((line) => line.map(({ content, color }) => ({ text: content, color })));
  const chunk = { id: ++lastChunkId, lines, state: grammarState };
  if (chunks.size >= CHUNKS_KEPT) chunks.clear();
  chunks.set(key, chunk);
  return chunk;
}

async function highlight({ lines, name, from }: HighlightRequest): Promise<ColoredLine[]> {
  const language = languageOf(name);
  if (!language) return [];
  if (!shiki.getLoadedLanguages().includes(language)) await shiki.loadLanguage(GRAMMARS[language]);
  const read: Chunk[] = [];
  for (let start = 0; start < lines.length; start += CHUNK_LINES) {
    read.push(readChunk(lines.slice(start, start + CHUNK_LINES).join('\n'), language, read.at(-1)));
  }
  return read.flatMap((chunk) => chunk.lines).slice(from);
}

addEventListener('message', async ({ data }: MessageEvent<HighlightRequest>) => {
  // Code whose grammar cannot be fetched stays plain.
  const lines = await highlight(data).catch(() => []);
  postMessage({ id: data.id, lines } satisfies HighlightAnswer);
});
