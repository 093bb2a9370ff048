import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../store/replace-file.ts';

/** Where a data folder's server listens, or last listened. */
export interface Address {
  port: number;
  /** Null after a clean stop. After a crash it is stale, and may by now be another program's. */
  pid: number | null;
  /** Those of `holdfast serve`, but for the port and the data folder. They outlast a crash and a restart alone. */
  flags?: string[];
  /** The agents were ended too, so nothing is worth waiting for. */
  isDown?: boolean;
}

export const urlOf = (port: number): string => `http://127.0.0.1:${port}`;

export function readAddress(dataDir: string): Address | undefined {
  try {
    return JSON.parse(readFileSync(join(dataDir, 'server.json'), 'utf8'));
  } catch {
    return undefined;
  }
}

export function writeAddress(dataDir: string, address: Address): void {
  replaceFile(join(dataDir, 'server.json'), JSON.stringify(address));
}
