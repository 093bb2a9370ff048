import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test/repository.ts';
import { logPath, writeLog } from './server-log.ts';

test('keeps the latest entries, in two private files of about 1 MiB at most', () => {
  const folder = scratchFolder();
  for (let entry = 0; entry < 300; entry++) writeLog(folder, entry, 'x'.repeat(100_000));
  expect(readFileSync(logPath(folder), 'utf8')).toContain('Z 299 x');
  const files = readdirSync(folder).map((name) => statSync(join(folder, name)));
  expect(files.map(({ size, mode }) => [size < 1_100_000, mode & 0o777])).toEqual([
    [true, 0o600],
    [true, 0o600],
  ]);
});
