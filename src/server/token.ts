import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const newSecret = (): string => randomBytes(32).toString('base64url');

/** Reads the data folder's access token, making one if there is none. Call it with the folder's lock held. */
export function ensureToken(dataDir: string): string {
  const path = join(dataDir, 'token');
  const stored = existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
  if (stored) return stored;
  const token = newSecret();
  writeFileSync(`${path}.new`, `${token}\n`, { mode: 0o600 });
  renameSync(`${path}.new`, path);
  return token;
}
