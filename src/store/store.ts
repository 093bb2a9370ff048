import { join } from 'node:path';
import type { Session, SessionState } from '../protocol/session.ts';
import { toSession } from '../protocol/status.ts';
import { Database } from './database.ts';
import { migrate } from './migrations.ts';
import { SearchIndex } from './search.ts';
import { SessionStore } from './session-store.ts';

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

  trust(path: string): void {
    this.#database.run('INSERT OR IGNORE INTO trusted_folders VALUES (?)', path);
  }

  isTrusted(path: string): boolean {
    return !!this.#database.get('SELECT 1 FROM trusted_folders WHERE path = ?', path);
  }

  close(): void {
    this.index.close();
    this.#database.close();
  }
}
