/** Gives the JSON object on a line of an agent's output. Anything else, such as a stray log line, gives nothing. */
export function parseFrame(line: string): Record<string, unknown> | undefined {
  try {
    return line.startsWith('{') ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
