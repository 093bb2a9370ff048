import { styleText } from 'node:util';
import type { Command } from 'commander';
import { HoldfastError } from '../protocol/errors.ts';
import { clipped, plain, plainLine, spelledOut } from './plain.ts';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

export function paint(style: Style | undefined, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const hasColour = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return style && hasColour ? styleText(style, text, { validateStream: false }) : text;
}

/** A result, on standard output. */
export function print(text: string, style?: Style): void {
  process.stdout.write(`${paint(style, plain(text))}\n`);
}

/** A word to the person, on standard error. */
export function tell(text: string, style?: Style): void {
  process.stderr.write(`${paint(style, plain(text), process.stderr)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${spelledOut(JSON.stringify(value))}\n`);
}

export const wantsJson = (command: Command): boolean => !!command.optsWithGlobals().json;

/** Prints `value` under `--json`, and otherwise leaves it to `inWords`. */
export function report(command: Command, value: unknown, inWords: string | (() => void)): void {
  if (wantsJson(command)) printJson(value);
  else if (typeof inWords === 'string') print(inWords);
  else inWords();
}

/** For text that has its own line ends. */
export function write(text: string): void {
  process.stdout.write(plain(text));
}

const NARROWEST_CLIP = 12;
const WIDEST_COLUMN = 36;

type Cell = string | [text: string, style: Style | undefined];

/** Aligns every column but the last. `clip` cuts long cells to fit a terminal. A column that no row fills is left out. */
export function printTable(headings: string[], rows: Cell[][], { clip = false } = {}): void {
  const edge = (clip && process.stdout.columns) || Infinity;
  const cells = [headings.map((heading): Cell => [heading, 'dim']), ...rows].map((row) =>
    row.map((cell, index) => {
      const [text, style] = typeof cell === 'string' ? [cell] : cell;
      const longest = edge < Infinity && index < headings.length - 1 ? WIDEST_COLUMN : Infinity;
      return { text: clipped(plainLine(text), longest), style };
    }),
  );
  const columns = headings
    .map((_, index) => ({ index, width: cells.reduce((most, row) => Math.max(most, row[index]?.text.length ?? 0), 0) }))
    .filter(({ index }) => cells.some((row, line) => line > 0 && row[index]?.text));
  const used = columns.slice(0, -1).reduce((sum, { width }) => sum + width + 2, 0);
  const room = Math.max(NARROWEST_CLIP, edge - used);
  const lines = cells.map((row) =>
    columns.map(({ index, width }, place) => {
      const { text = '', style } = row[index] ?? {};
      return paint(style, place === columns.length - 1 ? clipped(text, room) : text.padEnd(width));
    }),
  );
  process.stdout.write(`${lines.map((line) => line.join('  ').trimEnd()).join('\n')}\n`);
}

export function fail(command: Command, cause: unknown, status = 1): void {
  const error = HoldfastError.from(cause);
  if (wantsJson(command)) printJson({ error });
  tell(`holdfast: ${error.message}`, 'red');
  if (error.delivery === 'unknown')
    tell('The message may have arrived. Look with `holdfast logs` before you send it again.');
  process.exitCode = status;
}

export function leaveOnClosedPipe(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? undefined : 1));
  }
}
