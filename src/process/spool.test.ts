import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { LineSplitter } from './lines.ts';
import { SEGMENT_BYTES, STAMP, segmentFile } from './run-folder.ts';
import { SpoolReader } from './spool-reader.ts';

function spoolOf(text) {
  const folder = mkdtempSync(join(tmpdir(), 'holdfast-spool-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const bytes = Buffer.from(text);
  for (let index = 0; index * SEGMENT_BYTES < bytes.length; index++) {
    writeFileSync(join(folder, segmentFile(index)), bytes.subarray(index * SEGMENT_BYTES, (index + 1) * SEGMENT_BYTES));
  }
  return folder;
}

test('lines come whole however the bytes are cut, and one past the limit is null', () => {
  const line = fc.string({ unit: 'binary' }).map((text) => text.replaceAll('\n', '\u2028'));
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
    const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
    const splitter = new LineSplitter(20);
    const read = [];
    for (let at = 0; at < bytes.length; at += size)
      splitter.push(bytes.subarray(at, at + size), (text) => read.push(text));
    expect(read).toEqual(lines.map((text) => (Buffer.byteLength(text) > 20 ? null : text)));
  });
  fc.assert(property, { seed: 1 });
});

test('a reader gives each line once, though batches fail to be stored and readers are replaced', () => {
  const lines = [10, 700_000, 5, 1_500_000, 90_000, 3].map((size, index) => `${index}${'é'.repeat(size)}`);
  const folder = spoolOf(`${STAMP}1234\n${lines.join('\n')}\ntorn`);
  const fates = fc.array(fc.constantFrom('stored', 'failed', 'crashed'), { maxLength: 20 });
  const property = fc.property(fates, (fate) => {
    let [reader, position, more] = [new SpoolReader(folder), 0, true];
    const stored = [];
    for (let round = 0; more; round++) {
      const batch = [];
      const read = reader.read(position, (text) => batch.push(text));
      if ((fate[round] ?? 'stored') === 'stored') {
        ({ position, more } = read);
        stored.push(...batch);
      } else if (fate[round] === 'crashed') {
        reader.close();
        reader = new SpoolReader(folder);
      }
    }
    reader.close();
    expect(stored.join() === lines.join()).toBe(true);
  });
  fc.assert(property, { seed: 2, numRuns: 15 });
});

test('files before the stored position are deleted, and no others', () => {
  const folder = spoolOf('x'.repeat(3.5 * SEGMENT_BYTES));
  new SpoolReader(folder).release(2 * SEGMENT_BYTES + 1);
  expect(readdirSync(folder)).toEqual([segmentFile(2), segmentFile(3)]);
});
