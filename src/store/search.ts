import type { SearchResult } from '../protocol/workspace.ts';
import type { Database } from './database.ts';
import { collectPassages, IDS_PER_MILLISECOND } from './passages.ts';
import { indexedForm, parseQuery, type Query, storedForm } from './words.ts';

const MAX_RESULTS = 50;
/** One long reply may match in many of its passages. */
const MAX_MATCHES = 2000;
const CHARACTERS_PER_STEP = 64_000;
const PASSAGES_PER_STEP = 200;
const PAGES_PER_STEP = 100;
const CONTEXT = { before: 40, after: 120 };

function snippetOf(text: string, query: Query): SearchResult['snippet'] {
  const [start, end] = query.locate(text);
  const [from, to] = [Math.max(0, start - CONTEXT.before), end + CONTEXT.after];
  return [
    (from > 0 ? '…' : '') + storedForm(text.slice(from, start)).trimStart(),
    text.slice(start, end),
    storedForm(text.slice(end, to)).trimEnd() + (to < text.length ? '…' : ''),
  ];
}

/** Full-text search. The index trails the log, so that streaming pays nothing for it, and catches up in short steps. */
export class SearchIndex {
  readonly #database: Database;
  #lastRun: Promise<void> = Promise.resolve();
  #nextRun: Promise<void> | undefined;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Indexes all that is in the log by now. Calls that come while one run waits for another share it. */
  catchUp(): Promise<void> {
    const run = () => {
      this.#nextRun = undefined;
      return this.#indexBacklog();
    };
    this.#nextRun ??= this.#lastRun.then(run, run);
    this.#lastRun = this.#nextRun;
    return this.#nextRun;
  }

  /** Newest first. */
  async search(typed: string): Promise<SearchResult[]> {
    const query = parseQuery(typed);
    if (!query) return [];
    await this.catchUp();
    const matches = this.#database.json<[id: number, source: string]>(
      `SELECT json_array(id, session || source) AS data FROM passage_words CROSS JOIN passages ON id = passage_words.rowid
       WHERE passage_words MATCH ?1 AND (?2 = '' OR instr(text, ?2))
       AND session NOT IN (SELECT key FROM sessions WHERE id IS NULL) ORDER BY passage_words.rowid DESC LIMIT ?3`,
      query.expression,
      query.literal,
      MAX_MATCHES,
    );
    // A source keeps its place among the newest, and shows its earliest match.
    const firstOfEach = [...new Map(matches.map(([id, source]) => [source, id])).values()].slice(0, MAX_RESULTS);
    const rows = this.#database.json<[id: number, sessionId: string, event: number, SearchResult['role'], string]>(
      `SELECT json_array(passages.id, sessions.id, event, role, text) AS data
       FROM passages JOIN sessions ON key = session WHERE passages.id IN (SELECT value FROM json_each(?))
       ORDER BY passages.id DESC`,
      JSON.stringify(firstOfEach),
    );
    return rows.map(([id, sessionId, eventId, role, text]) => {
      return { sessionId, eventId, role, snippet: snippetOf(text, query), at: Math.floor(id / IDS_PER_MILLISECOND) };
    });
  }

  /** Call after a session is deleted. Its words stay in the index's old segments, and its pages in the journal. */
  async scrub(): Promise<void> {
    const changes = () => this.#database.get<{ count: number }>('SELECT total_changes() AS count')?.count ?? 0;
    // A negative count begins a merge of all segments, and a positive one goes on with it.
    let pages = -PAGES_PER_STEP;
    await this.#database.repeat(() => {
      const before = changes();
      this.#database.run("INSERT INTO passage_words (passage_words, rank) VALUES ('merge', CAST(? AS INTEGER))", pages);
      pages = PAGES_PER_STEP;
      return changes() - before > 1;
    });
    if (this.#database.isOpen) this.#database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  async #indexBacklog(): Promise<void> {
    if (!this.#database.isOpen) return;
    const behind = this.#database.json<[session: number, lastEvent: number]>(
      `SELECT json_array(key, last) AS data
       FROM (SELECT key, (SELECT max(id) FROM events WHERE session = key) AS last FROM sessions WHERE id IS NOT NULL)
       LEFT JOIN passage_progress ON session = key WHERE last > coalesce(event, 0)`,
    );
    for (const [session, lastEvent] of behind) await this.#database.repeat(() => this.#collect(session, lastEvent));
    await this.#database.repeat(() => this.#index());
  }

  /** False once there is nothing to do, as when the session has been deleted meanwhile. */
  #collect(session: number, lastEvent: number): boolean {
    const sql = `SELECT 1 FROM sessions LEFT JOIN passage_progress ON session = key
      WHERE key = ? AND id IS NOT NULL AND coalesce(event, 0) < ?`;
    if (!this.#database.get(sql, session, lastEvent)) return false;
    collectPassages(this.#database, session);
    return true;
  }

  #index(): boolean {
    const waiting = this.#database.json<[id: number, length: number]>(
      'SELECT json_array(id, length(text)) AS data FROM passages WHERE words IS NULL ORDER BY id LIMIT ?',
      PASSAGES_PER_STEP,
    );
    let characters = 0;
    const batch: number[] = [];
    for (const [id, length] of waiting) {
      characters += length;
      if (characters <= CHARACTERS_PER_STEP) batch.push(id);
    }
    if (batch.length === 0) return false;
    const texts = this.#database.json<[id: number, text: string]>(
      'SELECT json_array(id, text) AS data FROM passages WHERE id IN (SELECT value FROM json_each(?))',
      JSON.stringify(batch),
    );
    // In one statement, since FTS5 writes out a segment after each.
    this.#database.run(
      'UPDATE passages SET words = value ->> 1 FROM json_each(?) WHERE passages.id = value ->> 0',
      JSON.stringify(texts.map(([id, text]) => [id, indexedForm(text)])),
    );
    return true;
  }
}
