/** The server's messages put commands and names in backticks. */
export function Sentence({ text = '' }: { text?: string }) {
  // biome-ignore lint/suspicious/noArrayIndexKey: a part is known by its place
  return text.split(/`([^`\n]+)`/).map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part));
}
