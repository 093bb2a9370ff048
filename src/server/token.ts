import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isTokenShaped } from '../protocol/token.ts';
import { replaceFile } from '../store/replace-file.ts';

const pathIn = (dataDir: string) => join(dataDir, 'token');

export const newSecret = (): string => randomBytes(32).toString('base64url');

/** The data folder's access token. It is empty if there is none that a header could carry. */
export function readToken(dataDir: string): string {
  try {
    const stored = readFileSync(pathIn(dataDir), 'utf8').trim();
    return isTokenShaped(stored) ? stored : '';
  } catch {
    return '';
  }
}

/** Makes a token if there is none. Call it with the folder's lock held. */
export function ensureToken(dataDir: string): string {
  const stored = readToken(dataDir);
  if (stored) return stored;
  const token = newSecret();
  replaceFile(pathIn(dataDir), `${token}\n`);
  return token;
}

/** The next server makes a new one. */
export const forgetToken = (dataDir: string): void => rmSync(pathIn(dataDir), { force: true });
