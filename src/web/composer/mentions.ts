/** The `/command` or `@file` that is being typed. */
export interface Mention {
  sign: '/' | '@';
  query: string;
  start: number;
  end: number;
}

/** Keeps the cost of a keystroke the same in a draft of any size. */
const LONGEST = 300;

/** A command counts only at the start of a message, and a file only at the start of a word. */
export function mentionAt(text: string, caret: number): Mention | undefined {
  const before = text.slice(Math.max(0, caret - LONGEST), caret);
  const word = before.split(/\s/).at(-1) ?? '';
  const [sign, start] = [word[0], caret - word.length];
  if (word.length === LONGEST || !(sign === '@' || (sign === '/' && start === 0))) return undefined;
  const rest = /^\S*/.exec(text.slice(caret, caret + LONGEST))?.[0] ?? '';
  return { sign, query: word.slice(1), start, end: caret + rest.length };
}

export function complete(text: string, { sign, start, end }: Mention, name: string): { text: string; caret: number } {
  const written = `${text.slice(0, start)}${sign}${/\s/.test(name) ? `"${name}"` : name} `;
  return { text: written + text.slice(end).replace(/^ /, ''), caret: written.length };
}
