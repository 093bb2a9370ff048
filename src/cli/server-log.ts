import { appendFileSync, copyFileSync, openSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import { plain } from './plain.ts';

const MOST_BYTES = 1024 * 1024;
const LONGEST_ENTRY = 16_000;

export const logPath = (dataDir: string): string => join(dataDir, 'server.log');

/** For a background server's own output, so that a crash is written down. Gives nothing on a full disk. */
export function openLog(dataDir: string): number | undefined {
  try {
    return openSync(logPath(dataDir), 'a', 0o600);
  } catch {
    return undefined;
  }
}

export function writeLog(dataDir: string, ...parts: unknown[]): void {
  const path = logPath(dataDir);
  try {
    const entry = plain(format(...parts).slice(0, LONGEST_ENTRY));
    appendFileSync(path, `${new Date().toISOString()} ${entry}\n`, { mode: 0o600 });
    if (statSync(path).size < MOST_BYTES) return;
    // Copied, not renamed, since the server's standard error has the file open.
    copyFileSync(path, `${path}.1`);
    truncateSync(path);
  } catch {
    // A full disk must not end the server.
  }
}
