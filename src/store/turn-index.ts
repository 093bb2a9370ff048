import type { EventOf } from '../protocol/events.ts';
import type { Turn } from '../protocol/turns.ts';
import type { Database } from './database.ts';

const PAGE_TURNS = 50;
const OPEN_END = Number.MAX_SAFE_INTEGER;

type TurnRow = [
  started: EventOf<'turn.started'>,
  ended: EventOf<'turn.ended'> | null,
  messageIds: string[],
  text: string[],
];

/** Reads turns out of the log, which alone holds their text. */
export class TurnIndex {
  readonly #database: Database;
  readonly #session: number;

  constructor(database: Database, session: number) {
    this.#database = database;
    this.#session = session;
  }

  /** The latest page, or the one before a turn. Oldest first. */
  page(beforeTurnId?: string): Turn[] {
    const start = 'coalesce((SELECT first_event FROM turns WHERE session = ?1 AND id = ?2), 0)';
    const where = `first_event < iif(?2 IS NULL, ${OPEN_END}, ${start}) ORDER BY first_event DESC LIMIT ${PAGE_TURNS}`;
    return this.#read(where, beforeTurnId ?? null).reverse();
  }

  ofMessage(messageId: string): Turn[] {
    return this.#read('id = (SELECT turn FROM messages WHERE session = ?1 AND id = ?2)', messageId);
  }

  /** Why a turn began, and the anchor of its first message. */
  opening(turnId: string): { cause: Turn['cause']; anchor: string | null } | undefined {
    const sql = `SELECT (SELECT data ->> 'cause' FROM events WHERE session = ?1 AND id = first_event) AS cause,
        (SELECT data ->> 'anchor' FROM events WHERE session = ?1
          AND id = (SELECT min(taken_event) FROM messages WHERE session = ?1 AND turn = ?2)) AS anchor
      FROM turns WHERE session = ?1 AND id = ?2`;
    return this.#database.get(sql, this.#session, turnId);
  }

  #read(where: string, parameter: string | null): Turn[] {
    const eventAt = (column: string) => `json((SELECT data FROM events WHERE session = ?1 AND id = t.${column}))`;
    const rows = this.#database.json<TurnRow>(
      `SELECT json_array(${eventAt('first_event')}, ${eventAt('last_event')},
         (SELECT json_group_array(id) FROM
           (SELECT id FROM messages WHERE session = ?1 AND turn = t.id ORDER BY taken_event)),
         (SELECT json_group_array(data -> 'text') FROM
           (SELECT data FROM events WHERE session = ?1 AND type = 'text.delta'
              AND id BETWEEN t.first_event AND coalesce(t.last_event, ${OPEN_END}) ORDER BY id))
       ) AS data FROM turns t WHERE session = ?1 AND ${where}`,
      this.#session,
      parameter,
    );
    return rows.map(([started, ended, messageIds, text]) => ({
      id: started.turnId,
      cause: started.cause,
      status: ended?.status ?? 'running',
      messageIds,
      text: text.join(''),
      startedAt: started.at,
      endedAt: ended?.at,
      error: ended?.error,
    }));
  }
}
