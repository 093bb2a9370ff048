import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { decodeTail, TaskOutputs } from './task-output.ts';

test('appended output stays bounded on disk, and a follower misses and repeats nothing', () => {
  const folder = mkdtempSync(join(tmpdir(), 'holdfast-output-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const outputs = new TaskOutputs(folder);
  let end = 0;
  for (let round = 0; round < 30; round++) {
    const text = `${round} ${'é'.repeat(100_000)}\n`;
    outputs.append('../odd id', text);
    const read = decodeTail(outputs.read('../odd id', end));
    expect(read.text === text).toBe(true);
    end = read.end;
  }
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).size < 2.5 * 2 ** 20)).toEqual([true]);
});

test('a character that is cut at either end is left out', () => {
  const bytes = Buffer.from('😀a😀');
  expect(decodeTail({ bytes: bytes.subarray(1, -1), end: 8 })).toEqual({ text: 'a', end: 5 });
  expect(decodeTail({ bytes, end: 9 })).toEqual({ text: '😀a😀', end: 9 });
});
