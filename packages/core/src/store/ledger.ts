import type { Checkout } from '../system/workspace.ts';
import type { Database } from './database.ts';

/** What a tree cannot say about a checkout, and an undo has to put back. Paths are as git has them. */
export interface Surroundings {
  /** Empty folders that files were written into. */
  folders: string[];
  /** Of the files that were deleted. */
  permissions: [string, number][];
}

/** What one apply did with one patch. */
export interface Application extends Surroundings {
  runId: string;
  at: number;
  /** The checkout's trees. */
  before: string;
  after: string;
  /** Where HEAD and the branches were. What these commits lead to is older than the write. */
  tips: string[];
  /** The patch's base, and that base with all of the patch that had been applied by then. 2.3 kept neither. */
  patch?: { base: string; applied: string };
  /** Later snapshots take these files even if git ignores them. */
  written: string[];
  /** It went into a workflow's worktree, and not into the user's checkout. */
  isNested?: boolean;
  /** After `part`, the rest may be in a stash or on another branch, and can still be undone there. */
  undone?: 'whole' | 'part';
  /** Set when the run is deleted, which this outlives for a time. */
  deleted?: { at: number; project: Checkout };
}

export type LedgerRow = Application & { seq: number; entry: number };

export const isInForce = ({ undone }: Application): boolean => undone !== 'whole';

/** Every write of patches to a checkout, oldest first. The rows of one apply or landing share an entry. */
export class Ledger {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Call inside a transaction. Gives the number of the entry, which is never used again. */
  add(applications: Application[]): number {
    let entry = 0;
    for (const application of applications) {
      const seq = this.#database.run('INSERT INTO ledger (entry, record) VALUES (0, ?)', JSON.stringify(application));
      entry ||= seq;
      this.#database.run('UPDATE ledger SET entry = ? WHERE seq = ?', entry, seq);
    }
    return entry;
  }

  entry(entry: number): LedgerRow[] {
    return this.#select('entry = ?', entry);
  }

  of(runId: string): LedgerRow[] {
    return this.#select('run_id = ?', runId);
  }

  /** Of the run's workflow, if it has one: the rows of all its agents. */
  ofSiblings(runId: string): LedgerRow[] {
    return this.#select(
      'run_id IN (SELECT id FROM runs WHERE parent_id = (SELECT parent_id FROM runs WHERE id = ?))',
      runId,
    );
  }

  /** The numbers of the entries in users' checkouts, newest first. */
  latest({ project, runId, limit }: { project?: string; runId?: string; limit: number }): number[] {
    const sql = `SELECT DISTINCT entry FROM ledger LEFT JOIN runs ON runs.id = run_id
      WHERE ledger.record ->> 'isNested' IS NOT 1
        AND (?1 IS NULL OR ?1 = coalesce(project, ledger.record ->> '$.deleted.project.root'))
        AND (?2 IS NULL OR ?2 IN (run_id, parent_id))
      ORDER BY entry DESC LIMIT ?3`;
    return this.#database.all<{ entry: number }>(sql, project ?? null, runId ?? null, limit).map(({ entry }) => entry);
  }

  deletedBefore(time: number): LedgerRow[] {
    return this.#select("record ->> '$.deleted.at' < ?", time);
  }

  update({ seq }: LedgerRow, changes: Pick<Application, 'undone' | 'deleted'>): void {
    this.#database.run('UPDATE ledger SET record = json_patch(record, ?) WHERE seq = ?', JSON.stringify(changes), seq);
  }

  remove({ seq }: LedgerRow): void {
    this.#database.run('DELETE FROM ledger WHERE seq = ?', seq);
  }

  #select(where: string, value: string | number): LedgerRow[] {
    const sql = `SELECT seq, entry, record FROM ledger WHERE ${where} ORDER BY seq`;
    const rows = this.#database.all<{ seq: number; entry: number; record: string }>(sql, value);
    return rows.map(({ seq, entry, record }) => ({ ...JSON.parse(record), seq, entry }));
  }
}
