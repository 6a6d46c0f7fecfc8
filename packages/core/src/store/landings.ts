import type { Landing } from '../contract/index.ts';
import type { Database } from './database.ts';

/** The outcome of each project's last landing. A trigger deletes it with the last of its runs. */
export class LandingOutcomes {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  all(): Landing[] {
    return this.#database
      .all<{ record: string }>('SELECT record FROM landings')
      .map(({ record }) => JSON.parse(record));
  }

  put(landing: Landing): void {
    this.#database.run('INSERT OR REPLACE INTO landings VALUES (?, ?)', landing.subject, JSON.stringify(landing));
  }

  remove(subject: string): void {
    this.#database.run('DELETE FROM landings WHERE subject = ?', subject);
  }
}
