import { expect, it } from 'vitest';
import { parseBlocks } from './blocks.ts';
import { inPieces } from './pieces.ts';

const piecesOf = (text) =>
  parseBlocks(text)
    .open.flatMap(inPieces)
    .map(({ tokens }) => tokens.map(({ raw }) => raw).join(''));

it('leaves a usual paragraph whole', () => {
  expect(piecesOf('word '.repeat(300))).toHaveLength(1);
});

it('cuts a long paragraph outside its spans, loses nothing, and keeps the cuts as it grows', () => {
  const text = `${'some words and `a code span` '.repeat(200)}${'word '.repeat(1000)}end`;
  const pieces = piecesOf(text);
  expect(pieces).toHaveLength(6);
  expect(pieces.join('')).toBe(text);
  for (const piece of pieces) expect(piece.split('`').length % 2).toBe(1);
  expect(piecesOf(text + ' more'.repeat(1000)).slice(0, 5)).toEqual(pieces.slice(0, 5));
});
