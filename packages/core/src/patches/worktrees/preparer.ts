import { basename } from 'node:path';
import type { Checkout } from '../../git/checkout.ts';
import { assertPresent } from '../../git/repositories.ts';
import { bringAlong, takeInventory } from '../../machines/local/workspaces/dependencies/index.ts';
import { populateSubmodules } from '../../machines/local/workspaces/submodules.ts';
import { installForChangedLocks } from '../../machines/local/workspaces/toolchains.ts';
import type { WorktreeRow } from '../../store/worktrees.ts';
import { endRunProcesses } from '../../system/processes.ts';
import type { ProjectCommands, Shell } from '../commands.ts';
import type { PatchRecords, State, WorktreePlan } from '../records.ts';
import { fill } from './fill.ts';
import type { Pool } from './pool.ts';
import type { Furnishings } from './work.ts';

interface Prepared {
  worktree: WorktreeRow;
  furnishings: Furnishings;
  /** A set-up command ran, and may have changed files. */
  wasSetUp: boolean;
  warnings: string[];
}

type Furnished = Pick<Prepared, 'worktree' | 'furnishings'> & { setup: string | undefined };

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
    const { project, converts, nested, baseRef } = source;
    assertPresent(project.commonDir);
    const { name, env, signal } = shell;
    const settings = this.#commands.trustedSettingsOf(project.root);
    const keep = settings.keep.map((folder) => folder.replace(/^\.\//, '/'));
    const repository = this.#records.repository(project, env);
    const origin = this.#originOf(source);
    const inventory = await takeInventory({ source: origin, project, offLimits: this.#commands.offLimits(env) }, env);

    const furnish = async (taken: WorktreeRow): Promise<Furnished> => {
      const spare = { ...taken, converts: converts || taken.converts };
      const filled = await fill(repository, spare, state, { keep, brought: inventory.patterns, signal });
      const submodules = nested.length > 0 ? await populateSubmodules(filled, baseRef !== undefined, env) : [];
      // An agent installs for itself. A check must not judge a new lock file by the old packages.
      const setup = settings.setup || (name === shell.runId ? undefined : installForChangedLocks(filled, env));
      // A set-up command mostly replaces the packages, and that is slow in an overlay.
      const mayOverlay = async (): Promise<boolean> => !setup && this.#commands.mayOverlay(shell);
      const contents = submodules.length > 0 ? null : `${state.head} ${state.tree}`;
      const overlays = await bringAlong(filled, inventory, { contents, keep, mayOverlay, env, signal });
      return { worktree: this.#pool.update({ ...filled, converts, overlays }), furnishings: { submodules }, setup };
    };
    const create = async (): Promise<Furnished> => {
      signal.throwIfAborted();
      return furnish(this.#pool.create(name, project, origin.root));
    };
    const spare = this.#pool.takeSpare(name, project, origin.root);
    // An earlier run may have left a spare in a state that cannot be reset.
    const { setup, ...furnished } = await (spare ? furnish(spare).catch(create) : create());

    if (setup) await this.#commands.setUp(setup, furnished.worktree.root, shell);
    return { ...furnished, wasSetUp: Boolean(setup), warnings: [...inventory.warnings] };
  }

  /** Where the ignored files come from. Another run's worktree may be gone by now, or have some only in its sandbox. */
  #originOf({ project, checkout }: Source): Checkout {
    const outer = this.#pool.inUse(basename(checkout.root));
    return outer?.root === checkout.root && outer.overlays.length === 0 ? outer : project;
  }
}
