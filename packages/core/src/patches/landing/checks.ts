import { randomUUID } from 'node:crypto';
import type { CheckResult } from '../../contract/index.ts';
import { ZswError } from '../../contract/index.ts';
import { CheckResults } from '../../store/check-results.ts';
import type { Store } from '../../store/index.ts';
import { KEPT_OUTPUT_LENGTH } from '../../system/output-tail.ts';
import type { ProjectCommands, Shell } from '../commands.ts';
import type { State } from '../records.ts';
import type { Scratch } from '../scratch.ts';
import type { Source } from '../worktrees/preparer.ts';

/** Runs a check on a tree in a scratch worktree, and remembers how it went. */
export class Checks {
  readonly results: CheckResults;
  readonly #scratch: Scratch;
  readonly #commands: ProjectCommands;

  constructor(store: Store, scratch: Scratch, commands: ProjectCommands) {
    this.results = new CheckResults(store.database);
    this.#scratch = scratch;
    this.#commands = commands;
  }

  async run(command: string, source: Source, state: State, onBehalf: Omit<Shell, 'name'>): Promise<CheckResult> {
    this.#commands.trustedSettingsOf(source.project.root, command);
    const shell = { ...onBehalf, name: `check-${randomUUID()}` };
    const check = (root: string) => this.#commands.run(command, root, shell);
    const outcome = await this.#scratch.use(source, state, shell, check).catch((error) => {
      // A patch can break the set-up as well as the check.
      if (error instanceof ZswError && error.code === 'setup_failed') return { exitCode: 1, output: error.message };
      throw error;
    });
    const result = { command, passed: outcome.exitCode === 0, output: outcome.output.slice(-KEPT_OUTPUT_LENGTH) };
    this.results.put(state.tree, result);
    return result;
  }
}
