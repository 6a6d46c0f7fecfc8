import type { Environment } from '../../contract/index.ts';
import type { Store } from '../../store/index.ts';
import { readProjectSettings } from '../../store/project-settings.ts';
import type { WorktreeRow } from '../../store/worktrees.ts';
import type { PatchRecords, State, WorktreePlan } from '../records.ts';
import { fill } from './fill.ts';
import { copyIncluded } from './includes.ts';
import type { Pool } from './pool.ts';
import { populateSubmodules } from './submodules.ts';
import type { Furnishings } from './work.ts';

export interface Preparation {
  /** Of the worktree's folder. */
  name: string;
  plan: WorktreePlan;
  state: State;
  env: Environment;
  signal: AbortSignal;
  warn(text: string): void;
}

export interface Prepared {
  worktree: WorktreeRow;
  furnishings: Furnishings;
}

/** Makes a worktree ready to work in. If any step fails, no worktree remains. */
export class Preparer {
  readonly #store: Store;
  readonly #records: PatchRecords;
  readonly #pool: Pool;

  constructor(store: Store, records: PatchRecords, pool: Pool) {
    this.#store = store;
    this.#records = records;
    this.#pool = pool;
  }

  async prepare(preparation: Preparation): Promise<Prepared> {
    try {
      return await this.#prepare(preparation);
    } catch (error) {
      this.#pool.discard(preparation.name);
      throw error;
    }
  }

  async #prepare({ name, plan, state, env, signal, warn }: Preparation): Promise<Prepared> {
    const { project, converts, nested } = plan;
    const { keep } = readProjectSettings(project.root, this.#store.paths.settings);
    const repository = this.#records.repository(project, env);
    const setFiles = async (acquired: WorktreeRow): Promise<WorktreeRow> => {
      await fill(repository, { ...acquired, converts: converts || acquired.converts }, state, { keep, signal });
      return { ...acquired, converts };
    };
    const create = async () => setFiles(await this.#pool.create(name, repository, state.head));
    const spare = this.#pool.takeSpare(name, project.commonDir);
    // An earlier run may have left a spare in a state that git cannot reset.
    const worktree = await (spare ? setFiles(spare).catch(create) : create());

    const { files: included, unmatched } = await copyIncluded(project, worktree.root, env);
    for (const pattern of unmatched) warn(`"${pattern}" in .worktreeinclude matches no ignored file.`);
    const gitFolder = this.#pool.submoduleFolderOf(worktree.root);
    const submodules = nested.length > 0 ? await populateSubmodules(project.root, worktree, gitFolder, env) : [];
    return { worktree, furnishings: { included, submodules } };
  }
}
