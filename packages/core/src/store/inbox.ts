import type { Database } from './database.ts';

export interface InboxMessage {
  seq: number;
  text: string;
}

/** Messages stay here until the agent has seen them, so neither a closed window nor a dead host loses one. */
export class Inbox {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  add(runId: string, text: string): InboxMessage {
    return { seq: this.#database.run('INSERT INTO inbox (run_id, text) VALUES (?, ?)', runId, text), text };
  }

  /** Oldest first. */
  list(runId: string): InboxMessage[] {
    return this.#database.all('SELECT seq, text FROM inbox WHERE run_id = ? ORDER BY seq', runId);
  }

  remove({ seq }: InboxMessage): void {
    this.#database.run('DELETE FROM inbox WHERE seq = ?', seq);
  }
}
