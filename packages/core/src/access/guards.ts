import type { Environment } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import type { Approvals } from './approvals.ts';
import { findSandboxPrograms } from './programs.ts';
import { type GuardedRun, RunGuard } from './run-guard.ts';
import { Sandboxes } from './sandbox/sandboxes.ts';

export class Guards {
  readonly #store: Store;
  readonly #approvals: Approvals;
  readonly #sandboxes: Sandboxes;

  constructor(store: Store, approvals: Approvals) {
    this.#store = store;
    this.#approvals = approvals;
    this.#sandboxes = new Sandboxes(store);
  }

  /** For one turn or one command. The caller closes it. */
  open(run: GuardedRun): RunGuard {
    return new RunGuard(run, this.#store, this.#approvals, this.#sandboxes);
  }

  /** Why commands started with this environment would have no sandbox, or null. */
  async sandboxProblem(env: Environment): Promise<string | null> {
    const programs = findSandboxPrograms(env, []);
    return 'unavailable' in programs ? programs.unavailable : this.#sandboxes.probe(programs);
  }

  close(): Promise<void> {
    return this.#sandboxes.close();
  }
}
