import { structuredPatch } from 'diff';
import type { FileEdit } from '../../protocol/tools.ts';

/** Small enough to colour and draw within a frame. */
const BLOCK_LINES = 50;
/** Past this many changed lines, finding what two texts share would hold up the page. */
const MOST_CHANGES = 1000;

export interface DiffLine {
  sign: '+' | '-' | ' ';
  text: string;
  /** Its place among all the lines of the diff. */
  index: number;
  oldNumber?: number;
  newNumber?: number;
}

/** A hunk, or a part of a long one. Only the first part has the `header`. */
export interface DiffBlock {
  header?: string;
  lines: DiffLine[];
}

/** Goes by each line's sign and not by the header's counts, since agents also send hunks with neither counts nor numbers. */
export function parseDiff(patch: string): DiffBlock[] {
  const blocks: DiffBlock[] = [];
  let next: { old: number; new: number } | undefined;
  let index = 0;
  let inHunk = !/^(diff |--- |@@)/.test(patch);
  for (const line of patch.split('\n')) {
    const sign = line[0];
    if (line.startsWith('diff ')) inHunk = false;
    if (line.startsWith('@@')) {
      const start = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      next = start ? { old: Number(start[1]), new: Number(start[2]) } : undefined;
      blocks.push({ header: line, lines: [] });
      inHunk = true;
    }
    if (!inHunk || (sign !== '+' && sign !== '-' && sign !== ' ')) continue;
    if ((blocks.at(-1)?.lines.length ?? BLOCK_LINES) === BLOCK_LINES) blocks.push({ lines: [] });
    blocks.at(-1)?.lines.push({
      sign,
      text: line.slice(1).replace(/\r$/, ''),
      index: index++,
      oldNumber: next && sign !== '+' ? next.old++ : undefined,
      newNumber: next && sign !== '-' ? next.new++ : undefined,
    });
  }
  return blocks;
}

const signed = (sign: string, text: string) =>
  (text ? text.replace(/\n$/, '').split('\n') : []).map((line) => sign + line);

/** An edit's texts are parts of a file, so their lines get no numbers. */
export function diffOfEdit(edit: FileEdit): DiffBlock[] {
  if ('patch' in edit) return parseDiff(edit.patch);
  const { oldText, newText } = edit;
  const end = oldText.endsWith('\n') && newText.endsWith('\n') ? '' : '\n';
  const options = { context: 4, maxEditLength: MOST_CHANGES };
  const found = oldText ? structuredPatch('', '', oldText + end, newText + end, '', '', options)?.hunks : undefined;
  const hunks = found && newText ? found : [{ lines: [...signed('-', oldText), ...signed('+', newText)] }];
  return parseDiff(hunks.map(({ lines }) => `@@\n${lines.join('\n')}`).join('\n'));
}

export function countChanges(blocks: DiffBlock[]): { additions: number; deletions: number } {
  const signs = blocks.flatMap(({ lines }) => lines.map(({ sign }) => sign));
  const count = (wanted: string) => signs.filter((sign) => sign === wanted).length;
  return { additions: count('+'), deletions: count('-') };
}

/** Rows for a split view: each run of removed lines stands beside the run that replaced it. */
export function sideBySide(lines: DiffLine[]): [old?: DiffLine, new?: DiffLine][] {
  const rows: [DiffLine?, DiffLine?][] = [];
  let unpaired = 0;
  for (const line of lines) {
    if (line.sign === '-') rows.push([line]);
    else if (line.sign === ' ') unpaired = rows.push([line, line]);
    else rows[unpaired] = [rows[unpaired++]?.[0], line];
  }
  return rows;
}
