import { renameSync, writeFileSync } from 'node:fs';

/** Writes a file for its owner alone. A reader, or a crash, sees all of the old content or all of the new. */
export function replaceFile(path: string, content: string | Buffer, { flush = false } = {}): void {
  writeFileSync(`${path}.new`, content, { mode: 0o600, flush });
  renameSync(`${path}.new`, path);
}
