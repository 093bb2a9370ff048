import { fenced } from '../../protocol/fenced.ts';
import type { DiffLine } from '../content/diff.ts';

/** Lines of a diff as Markdown, under the place that they are from. */
export function quoteOf(path: string, lines: DiffLine[]): string {
  const kept = lines.flatMap(({ newNumber }) => newNumber ?? []);
  const numbers = kept.length > 0 ? kept : lines.map(({ oldNumber }) => oldNumber);
  const range = [...new Set([numbers[0], numbers.at(-1)])].join('-');
  const diff = lines.map(({ sign, text }) => sign + text).join('\n');
  return `${path}:${range}${kept.length > 0 ? '' : ' (before the change)'}\n${fenced(diff, 'diff')}\n`;
}
