import type { Checkout } from '../system/workspace.ts';
import type { Database } from './database.ts';
import type { WorktreeRow } from './worktrees.ts';

/** A worktree of 2.3's, which is registered in the user's repository. */
export type LinkedWorktree = Checkout & Pick<WorktreeRow, 'state' | 'converts'>;

/** What zsw 2.3 has in users' repositories, for as long as it is there. */
export class SharedGit {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  worktrees(): LinkedWorktree[] {
    const rows = this.#database.all<{ record: string }>('SELECT record FROM linked_worktrees');
    return rows.map(({ record }) => JSON.parse(record));
  }

  /** It holds nobody's work any more. */
  abandonWorktree(root: string): void {
    this.#database.run(
      "UPDATE linked_worktrees SET record = json_set(record, '$.state', 'spare') WHERE root = ?",
      root,
    );
  }

  removeWorktree(root: string): void {
    this.#database.run('DELETE FROM linked_worktrees WHERE root = ?', root);
  }

  /** The common folders of the repositories that have refs of zsw's. */
  pinned(): string[] {
    const rows = this.#database.all<{ folder: string }>('SELECT DISTINCT common_dir AS folder FROM shared_pins');
    return rows.map(({ folder }) => folder);
  }

  runsPinnedIn(commonDir: string): string[] {
    const rows = this.#database.all<{ id: string }>(
      'SELECT run_id AS id FROM shared_pins WHERE common_dir = ?',
      commonDir,
    );
    return rows.map(({ id }) => id);
  }

  removePinsIn(commonDir: string): void {
    this.#database.run('DELETE FROM shared_pins WHERE common_dir = ?', commonDir);
  }
}
