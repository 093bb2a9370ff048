// A command's output: what Codex streams, and then what it reports only at the end.
import { byId } from '../../protocol/fold.ts';
import type { Codex, Command } from './memory.ts';

const EARLY_OUTPUT_KEPT = 16_000;
const OPENING_KEPT = 200;
const DELTAS_STREAMED = 10_000;

/** Stands for the middle of an output of over 1 MiB. */
const OMISSION = /\n\.\.\. (\d+) bytes omitted \.\.\.\n/;

export function commandPrinted({ link }: Codex, id: string, text: string): void {
  const command = link.memory.commands[id];
  if (!command) return;
  command.opening ||= text.slice(0, OPENING_KEPT);
  command.printed += Buffer.byteLength(text);
  const shown =
    ++command.deltas === DELTAS_STREAMED ? `${text}\n[Codex reports the rest when the command ends.]\n` : text;
  if (byId(link.state.tasks, id)) link.appendOutput(id, shown);
  else command.output = (command.output + shown).slice(-EARLY_OUTPUT_KEPT);
}

/** Where an offset in all that was printed lies in what Codex has kept of it. */
function keptOffset(kept: string, offset: number): number {
  const omission = OMISSION.exec(kept);
  if (!omission) return offset;
  const headEnd = Buffer.byteLength(kept.slice(0, omission.index));
  const inTail = offset - Number(omission[1]);
  return inTail >= headEnd ? inTail + omission[0].length : Math.min(offset, headEnd);
}

/** The deltas leave out a command's first moment, and all after the last one that Codex allows. */
export function unstreamed(kept: string, { opening, printed }: Command): string {
  const bytes = Buffer.from(kept);
  const start = Math.max(0, bytes.indexOf(opening));
  const first = bytes.toString('utf8', 0, start);
  const rest = bytes.toString('utf8', keptOffset(kept, start + printed));
  return rest + (first && `\n[Its first output, which Codex reports last:]\n${first}`);
}
