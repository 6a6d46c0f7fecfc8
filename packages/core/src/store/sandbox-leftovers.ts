import type { Database } from './database.ts';

export interface Leftover {
  path: string;
  /** `scratch` goes with all that is in it. A `placeholder` goes only if nobody has put it to use. */
  kind: 'scratch' | 'placeholder';
  /** Null for a folder. */
  content: string | null;
}

/** What the sandbox has put on disk and not yet removed. */
export class SandboxLeftovers {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  add({ path, kind, content }: Leftover): void {
    this.#database.run('INSERT OR REPLACE INTO sandbox_leftovers VALUES (?, ?, ?)', path, kind, content);
  }

  /** Each comes before the folder that holds it. */
  list(): Leftover[] {
    return this.#database.all('SELECT * FROM sandbox_leftovers ORDER BY path DESC');
  }

  forget(path: string): void {
    this.#database.run('DELETE FROM sandbox_leftovers WHERE path = ?', path);
  }
}
