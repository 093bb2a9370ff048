// SQLite's tokenizers cannot find a word in a script that has no spaces, so text is cut into words here.

/** Each character of these scripts is a word, and a search for several is a search for a phrase. */
const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Bopomofo', 'Thai', 'Lao', 'Khmer', 'Myanmar', 'Tibetan']
  .map((script) => `\\p{sc=${script}}`)
  .join('');
const ALONE = `[${UNSPACED}ーｰ\\p{Extended_Pictographic}]`;
const MARK = '[\\p{M}ﾞﾟ]';
const WORD = new RegExp(`(?!\\p{P})${ALONE}${MARK}*|(?:(?!${ALONE})[\\p{L}\\p{N}]${MARK}*)+`, 'gu');
const SYMBOL = /[\p{P}\p{S}]/gu;

/** Marks that people leave out when they type: accents, Hebrew and Arabic vowels, and emoji styles. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|[\ufe00-\ufe0f]/g;

function fold(word: string): string {
  if (/^\w+$/.test(word)) return word.toLowerCase();
  // Through upper case, so that ß meets ss. A sigma is not final just because the typing has got no further.
  const plain = word.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ');
  return plain.replace(OPTIONAL_MARKS, '').replace(/[^\w\x80-\uffff]/g, '') || word;
}

const wordsOf = (text: string): string[] => (text.match(WORD) ?? []).map(fold);

/** Each distinct symbol, spelled as a word that no text holds. */
const symbolsOf = (text: string): string[] =>
  [...new Set(text.match(SYMBOL))].map((symbol) => `§${symbol.codePointAt(0)}`);

/** What the index holds for a text, for FTS5's `ascii` tokenizer to split at the spaces. */
export const indexedForm = (text: string): string => [...wordsOf(text), ...symbolsOf(text)].join(' ');

/** SQLite takes neither a NUL nor half a character, and a snippet is one line. */
export const storedForm = (text: string): string => text.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ');

export interface Query {
  /** For FTS5's MATCH. */
  expression: string;
  /** Text that a match must hold exactly: the query, if it is all symbols. */
  literal: string;
  /** Where the match is in a text. */
  locate(text: string): [start: number, end: number];
}

const MAX_PHRASES = 32;
const MAX_PHRASE_WORDS = 64;

function locatePhrase(text: string, phrase: string[]): [number, number] | undefined {
  const last = phrase.length - 1;
  const recent: { word: string; start: number }[] = [];
  for (const { 0: found, index: start } of text.matchAll(WORD)) {
    if (recent.push({ word: fold(found), start }) > phrase.length) recent.shift();
    const matches = phrase.every((word, n) =>
      n === last ? recent[n]?.word.startsWith(word) : recent[n]?.word === word,
    );
    if (matches) return [recent[0]?.start ?? start, start + found.length];
  }
  return undefined;
}

/**
 * Every part between spaces must occur, with its own words in order and the last one perhaps unfinished. Text in
 * double quotes is one part. Nothing else has a meaning, so no query is invalid. Null if there is nothing to look for.
 */
export function parseQuery(typed: string): Query | null {
  const text = storedForm(typed).trim();
  const parts = new Set(text.match(/["“”][^"“”]+["“”]|[^ ]+/g));
  const phrases = [...parts]
    .map((part) => wordsOf(part).slice(0, MAX_PHRASE_WORDS))
    .filter((phrase) => phrase.length > 0)
    .slice(0, MAX_PHRASES);
  const [first] = phrases;
  if (first) {
    return {
      expression: phrases.map((phrase) => `"${phrase.join(' ')}"*`).join(' '),
      literal: '',
      locate: (found) => locatePhrase(found, phrases.flat()) ?? locatePhrase(found, first) ?? [0, 0],
    };
  }
  const symbols = symbolsOf(text).slice(0, MAX_PHRASES);
  if (symbols.length === 0) return null;
  return {
    expression: symbols.map((symbol) => `"${symbol}"`).join(' '),
    literal: text,
    locate: (found) => [found.indexOf(text), found.indexOf(text) + text.length],
  };
}
