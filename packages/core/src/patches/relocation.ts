import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { type Environment, isLive, type Run, ZswError } from '../contract/index.ts';
import { type Checkout, gitIn, locateCheckout } from '../git/checkout.ts';
import { keepBorrowed } from '../git/objects.ts';
import { movePins } from '../git/pins.ts';
import type { Store } from '../store/index.ts';
import { findRepository } from '../system/project.ts';
import type { PatchRecord, PatchRecords } from './records.ts';
import type { Worktrees } from './worktrees/index.ts';
import { readStart } from './worktrees/plan.ts';

/** A shallow clone has only the latest of them. */
const COMMITS_COMPARED = 1000;

/** Binds a run to another checkout: its repository after a move, a new clone, or that of an imported patch. */
export class Relocation {
  readonly #store: Store;
  readonly #records: PatchRecords;
  readonly #worktrees: Worktrees;

  constructor(store: Store, records: PatchRecords, worktrees: Worktrees) {
    this.#store = store;
    this.#records = records;
    this.#worktrees = worktrees;
  }

  /** A workflow's agents go with it. */
  async move(id: string, directory: string, env: Environment): Promise<void> {
    const { runs } = this.#store;
    const family = [...runs.children(id), runs.get(id)];
    const live = family.find(({ status }) => isLive(status));
    if (live)
      throw new ZswError('wrong_status', `${live.id} is still working.`, `Wait for it: \`zsw wait --id ${live.id}\`.`);
    const checkout = await locateCheckout(directory, env);
    const { repositories } = this.#records;
    repositories.starting(checkout.commonDir);
    try {
      for (const run of family) {
        if (run.isolated) await this.#worktrees.afterRelease(run.id, env, async () => {});
        if (this.#records.find(run.id)) await this.#moveRecord(run.id, checkout, env);
        else if (run.patch?.state === 'imported') await this.#adoptFile(run, checkout, env);
        const subfolder = relative(run.project, run.cwd);
        runs.update(run.id, {
          project: checkout.root,
          cwd: join(checkout.root, subfolder.startsWith('..') ? '' : subfolder),
        });
      }
    } finally {
      repositories.started(checkout.commonDir);
    }
  }

  /** Does that only if the run's checkout is gone, and `directory` is in one with the same history. */
  async follow(id: string, directory: string, env: Environment): Promise<void> {
    const { runs } = this.#store;
    const record = [runs.get(id), ...runs.children(id)].map((run) => this.#records.find(run.id)).find(Boolean);
    if (!record || existsSync(record.project.gitDir) || !findRepository(directory)) return;
    if (await this.#sharesHistory(record, await locateCheckout(directory, env), env))
      await this.move(id, directory, env);
  }

  async #sharesHistory({ project, base }: PatchRecord, checkout: Checkout, env: Environment): Promise<boolean> {
    const old = this.#records.repository(project, env);
    const { stdout: input } = await old.git(['rev-list', `--max-count=${COMMITS_COMPARED}`, base.head]);
    const { text } = await gitIn(checkout, env, ['cat-file', '--batch-check=%(objecttype)'], { input });
    return /^commit$/m.test(text);
  }

  async #moveRecord(id: string, checkout: Checkout, env: Environment): Promise<void> {
    const from = this.#records.repositories.pathOf(this.#records.get(id).project.commonDir);
    const to = this.#records.repository(checkout, env).gitDir;
    const update = () => this.#records.update(id, { project: checkout, checkout });
    if (from === to) return update();
    await keepBorrowed(from, to, new Set());
    movePins(from, to, id, update);
  }

  /** Makes a patch that is only a file into one from the checkout as it is now. */
  async #adoptFile({ id, patch }: Run, checkout: Checkout, env: Environment): Promise<void> {
    const { runs, paths } = this.#store;
    const repository = this.#records.repository(checkout, env);
    const start = await readStart(repository, checkout);
    const { base } = start;
    const input = await readFile(paths.patchFile(id));
    const treeAfter = (flags: string[]): Promise<string | null> =>
      repository.withIndex(async (variables) => {
        await repository.git(['read-tree', base.tree], { variables });
        const apply = ['apply', '--cached', '--whitespace=nowarn', ...flags];
        const { exitCode } = await repository.git(apply, { variables, input, exitCodes: [0, 1, 128] });
        return exitCode === 0 ? (await repository.git(['write-tree'], { variables })).text : null;
      });
    const tree = await treeAfter([]);
    if (tree) {
      this.#records.repositories.starting(checkout.commonDir);
      this.#records.create(id, { ...start, project: checkout, subfolder: '' });
      await this.#records.saveResult(id, repository, { base, result: { head: base.head, tree } });
      runs.update(id, { isolated: true });
    } else if (patch && (await treeAfter(['--reverse']))) {
      runs.update(id, { patch: { ...patch, state: 'applied' } });
    } else {
      throw new ZswError(
        'patch_conflict',
        `The patch of ${id} does not fit the files in ${checkout.root}.`,
        `Check out the commit that it was made on, or run \`git apply --3way ${paths.patchFile(id)}\`.`,
      );
    }
  }
}
