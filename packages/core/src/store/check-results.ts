import type { CheckResult } from '../contract/index.ts';
import type { Database } from './database.ts';

const KEPT_RESULTS = 1000;

/** The last check that zsw ran on each tree. */
export class CheckResults {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  find(tree: string): CheckResult | null {
    const row = this.#database.get<Omit<CheckResult, 'passed'> & { passed: number }>(
      'SELECT command, passed, output FROM check_results WHERE tree = ?',
      tree,
    );
    return row ? { ...row, passed: row.passed === 1 } : null;
  }

  put(tree: string, { command, passed, output }: CheckResult): void {
    const rowid = this.#database.run(
      'INSERT OR REPLACE INTO check_results VALUES (?, ?, ?, ?)',
      tree,
      command,
      Number(passed),
      output,
    );
    this.#database.run('DELETE FROM check_results WHERE rowid <= ?', rowid - KEPT_RESULTS);
  }
}
