import { stripVTControlCharacters } from 'node:util';

/** Control characters but tab and line feed, and the marks that break or reorder a line. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text that cannot drive a terminal. Escape sequences are dropped. */
export const plain = (text: string): string =>
  stripVTControlCharacters(text)
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(UNSAFE, '');

export const plainLine = (text: string): string => plain(text).replace(/\s+/g, ' ').trim();

export const clipped = (text: string, longest: number): string =>
  text.length > longest ? `${text.slice(0, longest - 1).replace(/\p{Surrogate}$/u, '')}…` : text;

/** Safe text with nothing dropped, for JSON and for what a person is asked to approve. */
export const spelledOut = (text: string): string => text.replace(UNSAFE, escaped);
