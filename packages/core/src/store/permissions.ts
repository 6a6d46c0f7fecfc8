import type { Database } from './database.ts';

const RUNS_WITH_GRANTS = 'SELECT id FROM runs WHERE id IN (SELECT holder FROM grants) AND project = ?';

/** What the user has agreed to. A grant's holder is a project's path or a run's id. */
export class Permissions {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The project's commands and its files' digests as they were when it was trusted, or null if it is not. */
  trustedCode(project: string): Record<string, string> | null {
    const sql = 'SELECT commands FROM trusted_projects WHERE project = ?';
    return JSON.parse(this.#database.get<{ commands: string }>(sql, project)?.commands ?? 'null');
  }

  trust(project: string, code: Record<string, string>): void {
    this.#database.run('INSERT OR REPLACE INTO trusted_projects VALUES (?, ?)', project, JSON.stringify(code));
  }

  grant(holder: string, permission: string): void {
    this.#database.run('INSERT OR IGNORE INTO grants VALUES (?, ?)', holder, permission);
  }

  withdraw(holder: string, permission: string): void {
    this.#database.run('DELETE FROM grants WHERE holder = ? AND permission = ?', holder, permission);
  }

  grants(holder: string): string[] {
    const sql = 'SELECT permission FROM grants WHERE holder = ? ORDER BY permission';
    return this.#database.all<{ permission: string }>(sql, holder).map(({ permission }) => permission);
  }

  /** The project's runs that hold a grant, newest first. */
  runsWithGrants(project: string): string[] {
    const sql = `${RUNS_WITH_GRANTS} ORDER BY started_at DESC`;
    return this.#database.all<{ id: string }>(sql, project).map(({ id }) => id);
  }

  revoke(project: string): void {
    this.#database.transaction(() => {
      this.#database.run('DELETE FROM trusted_projects WHERE project = ?', project);
      this.#database.run(`DELETE FROM grants WHERE holder = ? OR holder IN (${RUNS_WITH_GRANTS})`, project, project);
    });
  }
}
