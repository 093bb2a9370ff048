import { join } from 'node:path';
import type { Session, SessionState } from '../protocol/session.ts';
import { toSession } from '../protocol/status.ts';
import { Database } from './database.ts';
import { migrate } from './migrations.ts';
import { SearchIndex } from './search.ts';
import { SessionStore } from './session-store.ts';

const GROWING_TABLES = ['passages', 'events', 'turns', 'messages'];
const ROWS_PER_STEP = 500;

export class Store {
  readonly index: SearchIndex;
  readonly #database: Database;

  constructor(dataDir: string) {
    this.#database = new Database(join(dataDir, 'holdfast.db'));
    this.index = new SearchIndex(this.#database);
    try {
      // NORMAL survives any crash of a process, and syncs the disk only at checkpoints.
      this.#database.exec('PRAGMA busy_timeout = 200; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
      this.#database.exec('PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 16000000');
      migrate(this.#database);
    } catch (error) {
      this.#database.close();
      throw error;
    }
  }

  /** A session exists once it has its first events, which `fill` writes in the same transaction. */
  create<Result>(id: string, fill: (session: SessionStore) => Result): Result {
    return this.#database.transaction(() => {
      this.#database.run('INSERT INTO sessions (id, active) VALUES (?, 0)', id);
      return fill(this.session(id) as SessionStore);
    });
  }

  session(id: string): SessionStore | undefined {
    const row = this.#database.get<{ key: number }>('SELECT key FROM sessions WHERE id = ?', id);
    return row && new SessionStore(this.#database, row.key);
  }

  /** Newest first. */
  sessions(): Session[] {
    return this.#database
      .json<[SessionState, number]>(
        `SELECT '[' || data || ',' || (SELECT max(id) FROM events WHERE session = key) || ']' AS data
         FROM sessions JOIN records ON session = key AND name = 'state' ORDER BY key DESC`,
      )
      .map(([state, lastEventId]) => toSession(state, lastEventId));
  }

  /** The sessions that need attention at start-up. The others are loaded when asked for. */
  activeSessionIds(): string[] {
    return this.#database.all<{ id: string }>('SELECT id FROM sessions WHERE active').map(({ id }) => id);
  }

  /** Removes what deleted sessions left, a little at a time. If it is cut short, the next call goes on. */
  async purge(): Promise<void> {
    const database = this.#database;
    const deleted = database.all<{ key: number }>('SELECT key FROM sessions WHERE id IS NULL');
    for (const { key } of deleted) {
      for (const table of GROWING_TABLES) {
        const some = `SELECT rowid FROM ${table} WHERE session = ? LIMIT ${ROWS_PER_STEP}`;
        await database.repeat(() => database.run(`DELETE FROM ${table} WHERE rowid IN (${some})`, key) > 0);
      }
      if (database.isOpen) database.run('DELETE FROM sessions WHERE key = ?', key);
    }
    if (deleted.length > 0) await this.index.scrub();
  }

  trust(path: string): void {
    this.#database.run('INSERT OR IGNORE INTO trusted_folders VALUES (?)', path);
  }

  isTrusted(path: string): boolean {
    return !!this.#database.get('SELECT 1 FROM trusted_folders WHERE path = ?', path);
  }

  /** Leaves everything in the one file, for whoever copies it. libsql does not, while a statement is uncollected. */
  close(): void {
    try {
      this.#database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // On a full disk it all stays in the write-ahead log, where the next runtime finds it.
    }
    this.#database.close();
  }
}
