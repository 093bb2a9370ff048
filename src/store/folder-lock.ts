import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HoldfastError } from '../protocol/errors.ts';
import { Database } from './database.ts';

/**
 * Takes a data folder for this runtime alone, and gives the function that releases it.
 * The lock is the kernel's, so it goes with its process, however that ends.
 */
export function lockFolder(dataDir: string): () => void {
  const holderFile = join(dataDir, 'holder');
  const lock = new Database(join(dataDir, 'lock'));
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (!/locked|busy/i.test((error as Error).message)) throw error;
    throw new HoldfastError('data_folder_in_use', `${dataDir} is in use by another Holdfast${holder(holderFile)}.`);
  }
  try {
    writeFileSync(holderFile, String(process.pid), { mode: 0o600 });
  } catch {
    // The note only makes a refusal more helpful. A full disk must not keep a server from starting.
  }
  return () => {
    rmSync(holderFile, { force: true });
    lock.exec('ROLLBACK');
    lock.close();
  };
}

function holder(file: string): string {
  try {
    return ` (pid ${Number(readFileSync(file, 'utf8'))})`;
  } catch {
    return '';
  }
}
