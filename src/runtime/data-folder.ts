import { chmodSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { HoldfastError } from '../protocol/errors.ts';
import { onDisk } from './storage.ts';

/** What may be in a data folder before a runtime has first opened it. */
const EARLY_ENTRY = /^(\.|config\.json|server\.log|runs$|lost\+found$)/;

/** Makes the folder private, and gives its real path. One that is there for something else keeps its mode, so is refused. */
export function claimDataFolder(path: string): string {
  onDisk(() => mkdirSync(path, { recursive: true, mode: 0o700 }));
  const entries = statSync(path).mode & 0o077 ? readdirSync(path) : [];
  const wasOpened = entries.includes('lock') || entries.includes('holdfast.db');
  const other = entries.find((name) => !EARLY_ENTRY.test(name));
  if (other && !wasOpened) {
    const advice = `Give Holdfast a folder of its own, such as ${join(path, 'holdfast')}.`;
    throw new HoldfastError('invalid_request', `${path} is not private, and holds other things (${other}). ${advice}`);
  }
  return onDisk(() => {
    chmodSync(path, 0o700);
    mkdirSync(join(path, 'runs'), { recursive: true, mode: 0o700 });
    return realpathSync(path);
  });
}
