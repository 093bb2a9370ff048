import { HoldfastError } from '../protocol/errors.ts';
import type { Database } from './database.ts';

/** Entry N takes a database from format N to N + 1. Released entries never change: add one. */
const MIGRATIONS = [
  `
  -- A session with no id is deleted, and its rows are being removed.
  CREATE TABLE sessions (key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, active INTEGER NOT NULL);
  CREATE INDEX active_sessions ON sessions (active) WHERE active;

  CREATE TABLE events (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id INTEGER NOT NULL, type TEXT NOT NULL, subagent TEXT, bytes INTEGER NOT NULL, data TEXT NOT NULL
  );
  CREATE UNIQUE INDEX events_in_order ON events (session, id);
  CREATE INDEX events_of_subagent ON events (session, subagent, id) WHERE subagent IS NOT NULL;

  CREATE TABLE records (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    name TEXT NOT NULL, data TEXT NOT NULL, UNIQUE (session, name)
  );

  CREATE TABLE turns (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id TEXT NOT NULL, first_event INTEGER NOT NULL, last_event INTEGER,
    UNIQUE (session, id), UNIQUE (session, first_event)
  );

  CREATE TABLE messages (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id TEXT NOT NULL, turn TEXT, taken_event INTEGER, data TEXT, UNIQUE (session, id)
  );
  CREATE INDEX messages_of_turn ON messages (session, turn, taken_event);

  CREATE TABLE ended_tasks (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id TEXT NOT NULL, event INTEGER NOT NULL, data TEXT NOT NULL, UNIQUE (session, id)
  );
  CREATE INDEX ended_tasks_in_order ON ended_tasks (session, event);

  CREATE TABLE closed_requests (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id TEXT NOT NULL, data TEXT NOT NULL, UNIQUE (session, id)
  );

  CREATE TABLE trusted_folders (path TEXT PRIMARY KEY);

  CREATE TABLE passages (
    id INTEGER PRIMARY KEY, session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    event INTEGER NOT NULL, role TEXT NOT NULL, source TEXT NOT NULL, text TEXT NOT NULL, words TEXT
  );
  CREATE INDEX passages_of_session ON passages (session);
  CREATE INDEX passages_to_index ON passages (id) WHERE words IS NULL;
  CREATE TABLE passage_progress (
    session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE, event INTEGER NOT NULL, runs TEXT NOT NULL
  );
  CREATE VIRTUAL TABLE passage_words USING fts5 (
    words, content = passages, content_rowid = id, tokenize = ascii, prefix = '1 2', columnsize = 0
  );
  CREATE TRIGGER passage_indexed AFTER UPDATE OF words ON passages BEGIN
    INSERT INTO passage_words (rowid, words) VALUES (new.id, new.words);
  END;
  CREATE TRIGGER passage_deleted AFTER DELETE ON passages WHEN old.words IS NOT NULL BEGIN
    INSERT INTO passage_words (passage_words, rowid, words) VALUES ('delete', old.id, old.words);
  END;
  `,
];

export function migrate(database: Database): void {
  const format = database.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  if (format > MIGRATIONS.length) {
    const problem = `This data folder has format ${format}, and this Holdfast reads up to ${MIGRATIONS.length}`;
    throw new HoldfastError('version_mismatch', `${problem}. Upgrade Holdfast; nothing was changed.`);
  }
  if (format === MIGRATIONS.length) return;
  database.transaction(() =>
    database.exec(`${MIGRATIONS.slice(format).join('')} PRAGMA user_version = ${MIGRATIONS.length}`),
  );
}
