import type { EventOf, SessionEvent } from '../protocol/events.ts';
import type { SessionState } from '../protocol/session.ts';
import type { EndedTask } from '../protocol/tasks.ts';
import type { Database } from './database.ts';
import { EventLog } from './event-log.ts';
import { project } from './projections.ts';
import { TurnIndex } from './turn-index.ts';

const ENDED_TASKS_LISTED = 200;

export interface Commit {
  /** Each event, with the state that it led to. */
  entries: { event: SessionEvent; state: SessionState }[];
  /** Named pieces of JSON that belong with these events: the folded state, the spool position, and the like. */
  records: Map<string, string>;
  /** The whole content of messages that start to wait, as JSON, by id. */
  messages: Map<string, string>;
  /** Whether the session needs attention at start-up, when that may have changed. */
  active?: boolean;
}

/** All that is stored about one session. */
export class SessionStore {
  readonly log: EventLog;
  readonly turns: TurnIndex;
  readonly #database: Database;
  readonly #key: number;

  constructor(database: Database, key: number) {
    this.#database = database;
    this.#key = key;
    this.log = new EventLog(database, key);
    this.turns = new TurnIndex(database, key);
  }

  /** Stores all of it or none, and gives the size of its events. */
  commit({ entries, records, messages, active }: Commit): number {
    const [database, key] = [this.#database, this.#key];
    return database.transaction(() => {
      for (const [id, data] of messages) {
        const sql =
          'INSERT INTO messages (session, id, data) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data';
        database.run(sql, key, id, data);
      }
      let bytes = 0;
      for (const { event, state } of entries) {
        bytes += this.log.append(event);
        project(database, key, event, state);
      }
      for (const [name, data] of records) {
        database.run(
          'INSERT INTO records VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data',
          key,
          name,
          data,
        );
      }
      if (active !== undefined) {
        database.run('UPDATE sessions SET active = ?1 WHERE key = ?2 AND active != ?1', Number(active), key);
      }
      return bytes;
    });
  }

  record(name: string): string | undefined {
    const sql = 'SELECT data FROM records WHERE session = ? AND name = ?';
    return this.#database.get<{ data: string }>(sql, this.#key, name)?.data;
  }

  /** True for good once a message has been stored, which is what makes sending it again harmless. */
  hasMessage(id: string): boolean {
    return !!this.#database.get('SELECT 1 FROM messages WHERE session = ? AND id = ?', this.#key, id);
  }

  waitingMessage<Content>(id: string): Content | undefined {
    return this.#one('messages', id);
  }

  endedTask(id: string): EndedTask | undefined {
    return this.#one('ended_tasks', id);
  }

  /** Oldest first. */
  endedTasks(): EndedTask[] {
    const sql = 'SELECT data FROM ended_tasks WHERE session = ? ORDER BY event DESC LIMIT ?';
    return this.#database.json<EndedTask>(sql, this.#key, ENDED_TASKS_LISTED).reverse();
  }

  closedRequest(id: string): EventOf<'request.closed'> | undefined {
    return this.#one('closed_requests', id);
  }

  /** It is gone at once, whatever its size. `Store.purge` then removes its rows. */
  delete(): void {
    this.#database.transaction(() => {
      this.#database.run('UPDATE sessions SET id = NULL, active = 0 WHERE key = ?', this.#key);
      this.#database.run('DELETE FROM records WHERE session = ?', this.#key);
    });
  }

  #one<Value>(table: 'messages' | 'ended_tasks' | 'closed_requests', id: string): Value | undefined {
    return this.#database.json<Value>(`SELECT data FROM ${table} WHERE session = ? AND id = ?`, this.#key, id)[0];
  }
}
