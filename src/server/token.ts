import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../store/replace-file.ts';

export const newSecret = (): string => randomBytes(32).toString('base64url');

/** Reads the data folder's access token, making one if there is none. Call it with the folder's lock held. */
export function ensureToken(dataDir: string): string {
  const path = join(dataDir, 'token');
  const stored = existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
  if (stored) return stored;
  const token = newSecret();
  replaceFile(path, `${token}\n`);
  return token;
}
