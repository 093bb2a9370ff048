import type { SessionEvent } from '../protocol/events.ts';
import type { Database } from './database.ts';

/** A page ends at whichever bound comes first, so its cost never depends on the length of the log. */
const PAGE_ROWS = 4000;
const PAGE_BYTES = 1024 * 1024;
/** Rows of streamed text are joined by readers, so only the others count towards this. */
const PAGE_ITEMS = 250;

export interface PageQuery {
  before?: number;
  after?: number;
  /** Only this subagent's activity. */
  taskId?: string;
}

export interface Page {
  events: SessionEvent[];
  /** Where the next page in the same direction starts; null at the end. */
  next: number | null;
}

const subagentOf = (event: SessionEvent) =>
  (event.type === 'subagent.text' || event.type === 'tool.started' || event.type === 'tool.ended') && event.taskId;

export class EventLog {
  readonly #database: Database;
  readonly #session: number;

  constructor(database: Database, session: number) {
    this.#database = database;
    this.#session = session;
  }

  /** Gives the event's size. */
  append(event: SessionEvent): number {
    const data = JSON.stringify(event);
    const sql = 'INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)';
    this.#database.run(sql, this.#session, event.id, event.type, subagentOf(event) || null, data.length, data);
    return data.length;
  }

  lastId(): number {
    const sql = 'SELECT max(id) AS id FROM events WHERE session = ?';
    return this.#database.get<{ id: number | null }>(sql, this.#session)?.id ?? 0;
  }

  /** The agent's own names for the messages and turns in the log. */
  anchors(): string[] {
    const sql = `SELECT data -> 'anchor' AS data FROM events WHERE session = ? AND type IN ('message.taken', 'turn.ended')`;
    return this.#database.json<string>(sql, this.#session);
  }

  /** Oldest first. With `after` it reads forwards; otherwise backwards, from `before` or the end. */
  page({ before = Number.MAX_SAFE_INTEGER, after, taskId }: PageQuery): Page {
    const from = taskId
      ? 'FROM events INDEXED BY events_of_subagent WHERE session = ? AND subagent = ?'
      : 'FROM events WHERE session = ?';
    const scope = taskId ? [this.#session, taskId] : [this.#session];
    const order = after === undefined ? 'DESC' : 'ASC';
    const sizes = `SELECT json_array(id, bytes, type LIKE '%.delta') AS data ${from} AND id > ? AND id < ? ORDER BY id ${order} LIMIT ?`;

    let [low, high] = [after ?? 0, before];
    let edge: number | undefined;
    let [rows, bytes, items] = [0, 0, 0];
    let isFull = false;
    for (let isAtEnd = false; !isFull && !isAtEnd; ) {
      const batch = this.#database.json<[id: number, bytes: number, isText: number]>(
        sizes,
        ...scope,
        low,
        high,
        PAGE_ITEMS,
      );
      isAtEnd = batch.length < PAGE_ITEMS;
      for (const [id, size, isText] of batch) {
        isFull = rows >= PAGE_ROWS || bytes >= PAGE_BYTES || items >= PAGE_ITEMS;
        if (isFull) break;
        [edge, rows, bytes, items] = [id, rows + 1, bytes + size, items + 1 - isText];
        [low, high] = after === undefined ? [low, id] : [id, high];
      }
    }
    if (edge === undefined) return { events: [], next: null };

    const range = after === undefined ? [edge - 1, before] : [after, edge + 1];
    const events = this.#database.json<SessionEvent>(
      `SELECT data ${from} AND id > ? AND id < ? ORDER BY id`,
      ...scope,
      ...range,
    );
    return { events, next: isFull ? edge : null };
  }
}
