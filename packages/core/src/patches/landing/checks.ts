import { randomUUID } from 'node:crypto';
import type { CheckResult } from '../../contract/index.ts';
import { ZswError } from '../../contract/index.ts';
import { snapshot } from '../../git/snapshot.ts';
import { CheckResults } from '../../store/check-results.ts';
import type { Store } from '../../store/index.ts';
import { endRunProcesses } from '../../system/processes.ts';
import type { ProjectCommands, Shell } from '../commands.ts';
import type { PatchRecords, State } from '../records.ts';
import type { Pool } from '../worktrees/pool.ts';
import type { Preparer, Source } from '../worktrees/preparer.ts';

export const KEPT_OUTPUT_LENGTH = 8000;

/** Runs a check on a tree in a scratch worktree, and remembers how it went. */
export class Checks {
  readonly results: CheckResults;
  readonly #records: PatchRecords;
  readonly #pool: Pool;
  readonly #preparer: Preparer;
  readonly #commands: ProjectCommands;

  constructor(store: Store, records: PatchRecords, pool: Pool, preparer: Preparer, commands: ProjectCommands) {
    this.results = new CheckResults(store.database);
    this.#records = records;
    this.#pool = pool;
    this.#preparer = preparer;
    this.#commands = commands;
  }

  async run(command: string, source: Source, state: State, onBehalf: Omit<Shell, 'name'>): Promise<CheckResult> {
    this.#commands.trustedSettingsOf(source.project.root, command);
    const outcome = await this.#inWorktree(command, source, state, {
      ...onBehalf,
      name: `check-${randomUUID()}`,
    }).catch((error) => {
      // A patch can break the set-up as well as the check.
      if (error instanceof ZswError && error.code === 'setup_failed') return { exitCode: 1, output: error.message };
      throw error;
    });
    const result = { command, passed: outcome.exitCode === 0, output: outcome.output.slice(-KEPT_OUTPUT_LENGTH) };
    this.results.put(state.tree, result);
    return result;
  }

  async #inWorktree(command: string, source: Source, state: State, shell: Shell) {
    const { worktree } = await this.#preparer.prepare(source, state, shell);
    try {
      return await this.#commands.run(command, worktree.root, shell);
    } finally {
      await endRunProcesses(shell.name);
      const repository = this.#records.repository(worktree, shell.env);
      const left = await snapshot(repository, worktree, { doubtsTimes: true }).catch(() => null);
      this.#pool.giveBack(worktree, left);
    }
  }
}
