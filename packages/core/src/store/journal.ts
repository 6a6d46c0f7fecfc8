import type { Database } from './database.ts';

/** Each run's append-only history. Write an entry in the transaction that changes the state it tells of. */
export class Journal {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  append(runId: string, type: string, data: unknown): void {
    const sql = 'INSERT INTO journal (run_id, at, type, data) VALUES (?, ?, ?, ?)';
    this.#database.run(sql, runId, Date.now(), type, JSON.stringify(data));
  }

  /** Oldest first. */
  read<Data>(runId: string, type: string): Data[] {
    const sql = 'SELECT data FROM journal WHERE run_id = ? AND type = ? ORDER BY seq';
    return this.#database.all<{ data: string }>(sql, runId, type).map(({ data }) => JSON.parse(data));
  }
}
