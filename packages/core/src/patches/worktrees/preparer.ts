import { assertPresent } from '../../git/repositories.ts';
import { populateSubmodules } from '../../machines/local/workspaces/submodules.ts';
import type { WorktreeRow } from '../../store/worktrees.ts';
import { endRunProcesses } from '../../system/processes.ts';
import type { ProjectCommands, Shell } from '../commands.ts';
import type { PatchRecords, State, WorktreePlan } from '../records.ts';
import { fill } from './fill.ts';
import { copyIncluded } from './includes.ts';
import type { Pool } from './pool.ts';
import type { Furnishings } from './work.ts';

interface Prepared {
  worktree: WorktreeRow;
  furnishings: Furnishings;
  /** A set-up command ran, and may have changed files. */
  wasSetUp: boolean;
  warnings: string[];
}

export type Source = Pick<WorktreePlan, 'project' | 'checkout' | 'converts' | 'nested' | 'baseRef'>;

/** Makes a worktree ready to work in. If any step fails, no worktree remains. */
export class Preparer {
  readonly #records: PatchRecords;
  readonly #pool: Pool;
  readonly #commands: ProjectCommands;

  constructor(records: PatchRecords, pool: Pool, commands: ProjectCommands) {
    this.#records = records;
    this.#pool = pool;
    this.#commands = commands;
  }

  /** Refuses at once what {@link prepare} would refuse for want of trust. */
  assertAllowed(project: string): void {
    this.#commands.trustedSettingsOf(project);
  }

  async prepare(source: Source, state: State, shell: Shell): Promise<Prepared> {
    try {
      return await this.#prepare(source, state, shell);
    } catch (error) {
      await endRunProcesses(shell.name);
      this.#pool.discard(shell.name);
      throw error;
    }
  }

  async #prepare(source: Source, state: State, shell: Shell): Promise<Prepared> {
    const { project, checkout, converts, nested, baseRef } = source;
    assertPresent(project.commonDir);
    const { name, env, signal } = shell;
    const { keep, setup } = this.#commands.trustedSettingsOf(project.root);
    const repository = this.#records.repository(project, env);
    const setFiles = async (taken: WorktreeRow): Promise<WorktreeRow> => {
      const filled = await fill(repository, { ...taken, converts: converts || taken.converts }, state, {
        keep,
        signal,
      });
      return this.#pool.update({ ...filled, converts });
    };
    const create = async (): Promise<WorktreeRow> => {
      signal.throwIfAborted();
      return setFiles(this.#pool.create(name, project, checkout.root));
    };
    const spare = this.#pool.takeSpare(name, project, checkout.root);
    // An earlier run may have left a spare in a state that git cannot reset.
    const worktree = await (spare ? setFiles(spare).catch(create) : create());

    const { files: included, unmatched } = await copyIncluded(project, worktree.root, env);
    const submodules = nested.length > 0 ? await populateSubmodules(worktree, baseRef !== undefined, env) : [];
    if (setup) await this.#commands.setUp(setup, worktree.root, shell);
    const warnings = unmatched.map((pattern) => `"${pattern}" in .worktreeinclude matches no ignored file.`);
    return { worktree, furnishings: { included, submodules }, wasSetUp: Boolean(setup), warnings };
  }
}
