import { closeSync, openSync } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import Sqlite from 'libsql';
import { HoldfastError, messageOf } from '../protocol/errors.ts';

type Parameter = string | number | null;

/** One SQLite file. Every failure comes out as `storage_failed`. */
export class Database {
  isOpen = true;
  readonly #path: string;
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();

  constructor(path: string) {
    this.#path = path;
    this.#sqlite = this.#guard(() => {
      createPrivately(path);
      return new Sqlite(path, { timeout: 0 });
    });
  }

  exec(sql: string): void {
    this.#guard(() => this.#sqlite.exec(sql));
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    return this.#guard(() => this.#prepared(sql).run(parameters).changes);
  }

  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.all<Row>(sql, ...parameters)[0];
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#guard(() => this.#prepared(sql).all(parameters) as Row[]);
  }

  /** Parses the `data` column of each row. They cross from SQLite as one string, which is several times faster. */
  json<Value>(sql: string, ...parameters: Parameter[]): Value[] {
    const row = this.get<{ joined: string | null }>(`SELECT group_concat(data) AS joined FROM (${sql})`, ...parameters);
    return this.#guard(() => JSON.parse(`[${row?.joined ?? ''}]`));
  }

  /** Within another transaction, it is just a part of that one. */
  transaction<Result>(work: () => Result): Result {
    // Asked this after it is closed, libsql aborts the whole process.
    if (this.isOpen && this.#sqlite.inTransaction) return work();
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      // SQLite rolls back by itself after some failures, a full disk among them.
      if (this.#sqlite.inTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  /** Does long work as short transactions, with other work in between, until `step` gives false or the file is closed. */
  async repeat(step: () => boolean): Promise<void> {
    while (this.isOpen && this.transaction(step)) await breathe();
  }

  close(): void {
    this.isOpen = false;
    this.#statements.clear();
    this.#sqlite.close();
  }

  #prepared(sql: string): Sqlite.Statement {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #guard<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (cause) {
      // A statement that failed is left mid-step, and would fail again.
      this.#statements.clear();
      const message = `Holdfast cannot use ${this.#path}: ${messageOf(cause)}. Running agents are not affected.`;
      throw new HoldfastError('storage_failed', message, { cause });
    }
  }
}

/** SQLite gives its side files the mode of this one. An existing file is not opened: closing it would drop its locks. */
function createPrivately(path: string): void {
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}
