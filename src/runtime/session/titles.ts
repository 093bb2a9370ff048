const LONGEST = 60;

/** A title from the first line of a message, cut at a word where it can be. It costs no call to a model. */
export function titleFrom(text: string): string {
  const line = text.split(/[\r\n\u2028\u2029]/).find((candidate) => /[\p{L}\p{N}\p{So}]/u.test(candidate)) ?? '';
  const plain = line
    .replace(/^[\s#>*-]+/, '')
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const characters = [...plain];
  if (characters.length <= LONGEST) return plain;
  const cut = characters.slice(0, LONGEST).join('');
  const lastSpace = cut.lastIndexOf(' ');
  return `${lastSpace > LONGEST / 2 ? cut.slice(0, lastSpace) : cut}…`;
}
