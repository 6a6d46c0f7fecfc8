import type { ApplyPreview, CheckResult } from '../contract/index.ts';
import type { Database } from './database.ts';

const KEPT_RESULTS = 1000;

/** How each command went when zsw last ran it on each tree. */
export class CheckResults {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The project's check is told apart, so that no other command can stand in for it. */
  on(tree: string | null, projectCheck: string | null): Pick<ApplyPreview, 'check' | 'otherCheck'> {
    const newestFirst = this.#database
      .all<Omit<CheckResult, 'passed'> & { passed: number }>(
        'SELECT command, passed, output FROM check_results WHERE tree = ? ORDER BY rowid DESC',
        tree,
      )
      .map((row) => ({ ...row, passed: row.passed === 1 }));
    return {
      check: newestFirst.find(({ command }) => command === projectCheck) ?? null,
      otherCheck: newestFirst.find(({ command }) => command !== projectCheck) ?? null,
    };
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
