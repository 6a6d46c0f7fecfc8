import { snapshot } from '../git/snapshot.ts';
import { endRunProcesses } from '../system/processes.ts';
import type { Shell } from './commands.ts';
import type { PatchRecords, State } from './records.ts';
import type { Pool } from './worktrees/pool.ts';
import type { Preparer, Source } from './worktrees/preparer.ts';

/** Worktrees that belong to no run, for a check or a preview. What is done in one is thrown away. */
export class Scratch {
  readonly #records: PatchRecords;
  readonly #pool: Pool;
  readonly #preparer: Preparer;

  constructor(records: PatchRecords, pool: Pool, preparer: Preparer) {
    this.#records = records;
    this.#pool = pool;
    this.#preparer = preparer;
  }

  /** Does `work` in a worktree that has these files and is set up, then ends the processes that `shell` started. */
  async use<Result>(
    source: Source,
    state: State,
    shell: Shell,
    work: (root: string, warnings: string[]) => Promise<Result>,
  ): Promise<Result> {
    const { worktree, warnings } = await this.#preparer.prepare(source, state, shell);
    try {
      return await work(worktree.root, warnings);
    } finally {
      await endRunProcesses(shell.name);
      const repository = this.#records.repository(worktree, shell.env);
      const left = await snapshot(repository, worktree, { doubtsTimes: true }).catch(() => null);
      this.#pool.giveBack(worktree, left);
    }
  }
}
