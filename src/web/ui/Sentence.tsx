/** The server's messages put commands and names in backticks. */
export function Sentence({ text = '' }: { text?: string }) {
  return text.split(/`([^`\n]+)`/).map((part, place) =>
    place % 2 ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: a part is known by its place
      <code key={place} className="literal">
        {part}
      </code>
    ) : (
      part
    ),
  );
}
