import type { Token } from 'marked';

/** About twenty lines. Hardly any prose has a paragraph this long. */
const PIECE_CHARACTERS = 2000;

/**
 * A browser lays out a whole paragraph again for each word that joins it. So a very long one that still grows is cut
 * at spaces into paragraphs, each marked as the one that `continues`, and all but the last stay as they are.
 */
export function inPieces(block: Token): Token[] {
  if (block.type !== 'paragraph' || !block.tokens || block.raw.length <= PIECE_CHARACTERS) return [block];
  let piece: Token[] = [];
  let room = PIECE_CHARACTERS;
  const pieces = [piece];
  for (const token of block.tokens) {
    let text = token.type === 'text' ? token.text : '';
    for (let cut = text.indexOf(' ', room) + 1; cut > 0; cut = text.indexOf(' ', room) + 1) {
      piece.push(plain(text.slice(0, cut)));
      [piece, room, text] = [[], PIECE_CHARACTERS, text.slice(cut)];
      pieces.push(piece);
    }
    const rest = token.type === 'text' ? plain(text) : token;
    piece.push(rest);
    room -= rest.raw.length;
  }
  return pieces.map((tokens, index) => ({ type: 'paragraph', raw: '', tokens, continues: index > 0 }));
}

const plain = (text: string): Token => ({ type: 'text', raw: text, text });
