import type { Workspace } from '../system/workspace.ts';
import type { Database } from './database.ts';

export interface WorktreeRow extends Workspace {
  /** Only one that is `in-use` can hold anybody's work. */
  state: 'preparing' | 'in-use' | 'spare';
  /** Git may have converted its files, so their bytes cannot be told from its index. */
  converts: boolean;
  since: number;
}

/** The worktrees that zsw has made. It removes no folder that is not listed here. */
export class WorktreeTable {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  find(root: string): WorktreeRow | null {
    return this.#select('root = ?', root)[0] ?? null;
  }

  /** The one, in any state, that is or holds this directory. Give a real path. */
  containing(path: string): WorktreeRow | null {
    return this.#select("instr(? || '/', root || '/') = 1", path)[0] ?? null;
  }

  all(): WorktreeRow[] {
    return this.#select('TRUE');
  }

  /** The most recently changed first. */
  inState(state: WorktreeRow['state']): WorktreeRow[] {
    return this.#select("record ->> 'state' = ? ORDER BY rowid DESC", state);
  }

  put(row: Omit<WorktreeRow, 'since'>): WorktreeRow {
    const stamped = { ...row, since: Date.now() };
    this.#database.run('INSERT OR REPLACE INTO worktrees VALUES (?, ?)', row.root, JSON.stringify(stamped));
    return stamped;
  }

  remove(root: string): void {
    this.#database.run('DELETE FROM worktrees WHERE root = ?', root);
  }

  #select(where: string, ...values: string[]): WorktreeRow[] {
    const rows = this.#database.all<{ record: string }>(`SELECT record FROM worktrees WHERE ${where}`, ...values);
    return rows.map(({ record }) => JSON.parse(record));
  }
}
