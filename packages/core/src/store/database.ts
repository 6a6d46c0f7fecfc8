import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { ZswError } from '../contract/index.ts';
import { openSqlite } from '../system/sqlite.ts';
import { MIGRATIONS } from './schema.ts';

const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;
/** Up to this version, what was deleted or replaced stayed in the file's free space. */
const LAST_WITH_REMNANTS = 3;

export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  #afterCommit: (() => void)[] = [];

  /** Only the holder of the host lock may open it, because opening migrates. */
  constructor(file: string) {
    this.#sqlite = openSqlite(file);
    try {
      this.#sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
    } catch (error) {
      this.close();
      const { errcode } = error as { errcode?: number };
      if (errcode !== SQLITE_CORRUPT && errcode !== SQLITE_NOTADB) throw error;
      const remedy = 'Restore it from a backup, or move its folder aside to start with an empty history.';
      throw new ZswError('host_unavailable', `${file} is damaged.`, remedy);
    }
    const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (version > MIGRATIONS.length) {
      this.close();
      throw new ZswError('host_version_mismatch', `${file} was written by a newer zsw.`, 'Upgrade zsw.');
    }
    if (version < MIGRATIONS.length) {
      this.transaction(() =>
        this.#sqlite.exec(`${MIGRATIONS.slice(version).join('')} PRAGMA user_version = ${MIGRATIONS.length}`),
      );
    }
    if (version > 0 && version <= LAST_WITH_REMNANTS) this.#dropRemnants();
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  iterate<Row>(sql: string, ...values: SQLInputValue[]): Iterable<Row> {
    return this.#prepare(sql).iterate(...values) as Iterable<Row>;
  }

  /** Gives the rowid of what it inserted. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepare(sql).run(...values).lastInsertRowid);
  }

  /** A transaction begun inside another is part of it. */
  transaction<Result>(work: () => Result): Result {
    if (this.#sqlite.isTransaction) return work();
    let result: Result;
    this.run('BEGIN IMMEDIATE');
    try {
      result = work();
      this.run('COMMIT');
    } catch (error) {
      this.#afterCommit = [];
      // SQLite has rolled back by itself after some errors, a full disk among them.
      if (this.#sqlite.isTransaction) this.run('ROLLBACK');
      throw error;
    }
    for (const publish of this.#afterCommit.splice(0)) publish();
    return result;
  }

  /** A transaction that survives a power cut, where others survive only a crash. For intents to change a user's files. */
  durableTransaction<Result>(work: () => Result): Result {
    this.#sqlite.exec('PRAGMA synchronous = FULL');
    try {
      return this.transaction(work);
    } finally {
      this.#sqlite.exec('PRAGMA synchronous = NORMAL');
    }
  }

  /** Call inside a transaction. Dropped if that rolls back. */
  afterCommit(publish: () => void): void {
    this.#afterCommit.push(publish);
  }

  /** The write-ahead log holds pages as they were before a deletion. */
  emptyLog(): void {
    this.#sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.#sqlite.close();
  }

  #dropRemnants(): void {
    try {
      this.#sqlite.exec('VACUUM');
    } catch (error) {
      // It needs room for a second copy, and the host must start without.
      console.error(error);
    }
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#sqlite.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
