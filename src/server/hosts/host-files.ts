import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { HoldfastError, messageOf } from '../../protocol/errors.ts';
import { parseInput } from '../../protocol/parse.ts';
import { type Session, sessionSchema } from '../../protocol/session.ts';
import { replaceFile } from '../../store/replace-file.ts';
import { type Address, addressSchema } from './address.ts';

function save(path: string, text: string, flush: boolean): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceFile(path, text, { flush });
  } catch (cause) {
    throw new HoldfastError('storage_failed', `Could not write ${path}: ${messageOf(cause)}`, { cause });
  }
}

const readList = <Item extends z.ZodType>(path: string, item: Item) =>
  parseInput(z.array(item), JSON.parse(readFileSync(path, 'utf8')));

/** The list of hosts, and the sessions that each was last known to have. */
export class HostFiles {
  readonly #folder: string;
  readonly #list: string;

  constructor(dataDir: string) {
    this.#folder = join(dataDir, 'hosts');
    this.#list = join(this.#folder, 'hosts.json');
  }

  addresses(): Address[] {
    try {
      return existsSync(this.#list) ? readList(this.#list, addressSchema) : [];
    } catch (cause) {
      throw new HoldfastError('storage_failed', `Could not read ${this.#list}: ${messageOf(cause)}`, { cause });
    }
  }

  saveAddresses(addresses: Address[]): void {
    save(this.#list, JSON.stringify(addresses, null, 2), true);
  }

  /** A copy that is missing or damaged costs nothing: the host sends another. */
  sessions(name: string): Session[] {
    try {
      return readList(this.#sessionsPath(name), sessionSchema);
    } catch {
      return [];
    }
  }

  saveSessions(name: string, json: string): void {
    save(this.#sessionsPath(name), json, false);
  }

  forgetSessions(name: string): void {
    rmSync(this.#sessionsPath(name), { force: true });
  }

  /** Two names may differ only in case, which some file systems ignore. */
  #sessionsPath(name: string): string {
    return join(this.#folder, `${createHash('sha256').update(name).digest('hex').slice(0, 16)}.json`);
  }
}
