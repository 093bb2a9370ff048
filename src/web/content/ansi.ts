// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what this file is about
import Anser from 'anser';

/** Titles, links and other strings; control sequences but for colours; short escapes; stray control characters. */
const NOT_COLOR =
  /\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b(?!\[[\d;]*m)(?:\[[0-?]*[ -/]*[@-~]?|[ -/]*[0-~]?)|[\0-\x08\v\f\x0e-\x1a\x1c-\x1f\x7f]/g;
const COLOR = /\x1b\[[\d;]*m/g;

/** A progress bar redraws its line after each carriage return. Its last drawing stays, in the colours then in force. */
function lastDrawing(line: string): string {
  const drawings = line.split('\r');
  const last = drawings.findLastIndex((drawing) => drawing.replace(COLOR, ''));
  return drawings.map((drawing, index) => (index === last ? drawing : (drawing.match(COLOR)?.join('') ?? ''))).join('');
}

function keepOnlyColors(text: string): string {
  const clean = text.replace(/\x1b\[[01]?G/g, '\r').replace(NOT_COLOR, '');
  return clean.includes('\r') ? clean.split('\n').map(lastDrawing).join('\n') : clean;
}

export const plainText = (text: string): string => keepOnlyColors(text).replace(COLOR, '');

export const coloredRuns = (text: string): Anser.AnserJsonEntry[] =>
  Anser.ansiToJson(keepOnlyColors(text), { use_classes: true, remove_empty: true });
