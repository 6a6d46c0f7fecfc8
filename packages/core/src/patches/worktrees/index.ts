import { mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Guards } from '../../access/index.ts';
import {
  type Environment,
  endedEarly,
  type RunDetail,
  type TranscriptEntry,
  toFailure,
  ZswError,
} from '../../contract/index.ts';
import { type Checkout, locateCheckout } from '../../git/checkout.ts';
import { displayPath } from '../../git/paths.ts';
import { removePins } from '../../git/pins.ts';
import { writeContents } from '../../git/writing.ts';
import { keepLargeFiles } from '../../machines/local/workspaces/large-files.ts';
import { readOwnRefs, tipsOf, withoutBroken } from '../../machines/local/workspaces/refs.ts';
import { warnOfMissingInstall } from '../../machines/local/workspaces/toolchains.ts';
import type { Store } from '../../store/index.ts';
import type { WorktreeRow } from '../../store/worktrees.ts';
import { namePaths } from '../../system/name-paths.ts';
import { projectOf } from '../../system/project.ts';
import { SharedReads, Turns } from '../../system/turns.ts';
import type { Shell } from '../commands.ts';
import { IgnoredFiles } from '../ignored-files.ts';
import type { Migration } from '../migration.ts';
import type { PatchRecords, WorktreePlan } from '../records.ts';
import { FailedCaptures } from './failed-captures.ts';
import { readStart, readStartAt, type Start, subfolderOf } from './plan.ts';
import type { Pool } from './pool.ts';
import type { Preparer } from './preparer.ts';
import { readWork, type Work } from './work.ts';

interface Opening extends Pick<Shell, 'needsCopies'> {
  env: Environment;
  signal: AbortSignal;
  log: { add(entry: TranscriptEntry): void; terminal(text: string): void };
}

/** Gives each isolated run a directory to work in, and turns what it does there into a patch. */
export class Worktrees {
  readonly ignored: IgnoredFiles;
  readonly failedCaptures: FailedCaptures;
  readonly #store: Store;
  readonly #records: PatchRecords;
  readonly #pool: Pool;
  readonly #guards: Guards;
  readonly #preparer: Preparer;
  readonly #diskTurns: Turns;
  readonly #migration: Migration;
  readonly #turns = new Turns();
  readonly #locations = new SharedReads<Checkout>();
  readonly #starts = new SharedReads<Start>();
  readonly #looks = new SharedReads<string | null>();
  /** Lets a release that comes straight after a capture skip a second look. */
  readonly #justCaptured = new Map<string, Work>();
  readonly #holds = new Set<{ runId: string }>();

  constructor(
    store: Store,
    records: PatchRecords,
    pool: Pool,
    preparer: Preparer,
    diskTurns: Turns,
    migration: Migration,
    guards: Guards,
  ) {
    this.#migration = migration;
    this.#store = store;
    this.#records = records;
    this.#pool = pool;
    this.#guards = guards;
    this.#preparer = preparer;
    this.#diskTurns = diskTurns;
    this.ignored = new IgnoredFiles(store);
    this.failedCaptures = new FailedCaptures(store, (runId, env) => this.capture(runId, env));
  }

  /** Snapshots the checkout that holds `cwd`, which may be another run's worktree, or else takes `baseRef`. */
  async plan(cwd: string, env: Environment, baseRef?: string): Promise<WorktreePlan> {
    await this.#migration.advance(env);
    const root = projectOf(cwd);
    const owner = this.#pool.inUse(basename(root));
    const outer = owner?.root === root ? this.#records.find(basename(root)) : null;
    this.#preparer.assertAllowed(outer?.project.root ?? root);
    const checkout = outer && owner ? owner : await this.#locations.read(root, () => locateCheckout(root, env));
    const project = outer?.project ?? checkout;
    const subfolder = await subfolderOf(checkout, cwd, env);
    const { repositories } = this.#records;
    repositories.starting(project.commonDir);
    try {
      const start = await this.#starts.read(JSON.stringify([root, baseRef]), async () => {
        const repository = this.#records.repository(project, env);
        const read = await (baseRef
          ? readStartAt(repository, checkout, baseRef)
          : this.#diskTurns.take(root, () => readStart(repository, checkout)));
        await repository.keepBorrowed();
        return read;
      });
      return { ...start, project, subfolder, baseRef };
    } catch (error) {
      repositories.started(project.commonDir);
      throw error;
    }
  }

  /** Call inside the transaction that creates the run. */
  assign(runId: string, plan: WorktreePlan): void {
    this.#records.create(runId, plan);
  }

  /** The run's worktree, if it has one now. */
  find(runId: string): WorktreeRow | null {
    return this.#pool.inUse(runId);
  }

  baseOf(runId: string): RunDetail['base'] {
    const record = this.#records.find(runId);
    return record?.baseRef ? { ref: record.baseRef, commit: record.base.head } : null;
  }

  /** The commits on the run's HEAD and its own branches, as mail for `git am`. Null if it made none. */
  async commitsOf(runId: string, env: Environment): Promise<Buffer | null> {
    const record = this.#records.find(runId);
    if (!record?.result) return null;
    const { project, base, result } = record;
    const tips = [result.head, ...(result.refs ? tipsOf(result.refs) : [])].filter((tip) => tip !== base.head);
    if (tips.length === 0) return null;
    const log = [
      'log',
      '--format=mboxrd',
      '--reverse',
      '-p',
      '--binary',
      '--no-color',
      '--no-ext-diff',
      '--no-textconv',
    ];
    const options = { input: [...tips, `^${base.head}`, ''].join('\n'), exitCodes: [0, 128] };
    // A gap in the history, as after an agent's shallow fetch, only cuts it short.
    return (
      await this.#records
        .repository(project, env)
        .git([...log, '--src-prefix=a/', '--dst-prefix=b/', '--stdin'], options)
    ).stdout;
  }

  /** The directory for a turn. Its path is the same for every turn of a run. */
  open(runId: string, opening: Opening): Promise<string> {
    return this.#inTurn(runId, opening.env, async () => {
      if (!this.find(runId)) await this.#prepare(runId, opening);
      this.#justCaptured.delete(runId);
      const directory = join(this.#pool.pathOf(runId), this.#records.get(runId).subfolder);
      mkdirSync(directory, { recursive: true });
      return directory;
    });
  }

  /** Does `work` in the run's worktree, and captures it however that ends. `isKept` is asked after the capture. */
  async workIn(runId: string, opening: Opening, work: (directory: string) => Promise<void>, isKept = () => false) {
    const { env, log } = opening;
    await work(await this.open(runId, opening)).finally(() => this.capture(runId, env));
    if (isKept()) return;
    // The work is safe in the patch by now, so a worktree that lingers is no failure.
    await this.release(runId, env).catch((error) =>
      log.add({ type: 'notice', level: 'warning', text: toFailure(error).message }),
    );
  }

  /** Keeps the run's worktree from being released while the user is in it. Gives the function that lets go. */
  hold(runId: string): () => void {
    const hold = { runId };
    this.#holds.add(hold);
    return () => this.#holds.delete(hold);
  }

  /** The tree of what is in the run's worktree at this moment, or null if it has none. */
  look(runId: string, env: Environment): Promise<string | null> {
    return this.#looks.read(runId, async () => {
      // Its turn would come only after a set-up that may take minutes.
      if (!this.find(runId)) return null;
      return this.#turns.take(runId, async () => {
        const worktree = this.find(runId);
        return worktree && (await this.#read(runId, worktree, env)).tree;
      });
    });
  }

  capture(runId: string, env: Environment): Promise<void> {
    return this.#inTurn(runId, env, async () => {
      const worktree = this.find(runId);
      if (!worktree) return this.failedCaptures.forget(runId);
      this.#justCaptured.set(runId, await this.#capture(runId, worktree, env));
      setImmediate(() => this.#justCaptured.delete(runId));
    });
  }

  /**
   * Call once the run's processes are dead. Throws, and keeps the worktree, unless all its work is in the patch.
   * One that is held is left for its holder to release.
   */
  async release(runId: string, env: Environment): Promise<void> {
    if (!this.#isHeld(runId)) await this.afterRelease(runId, env, async () => {});
  }

  /** Releases the worktree, and lets no turn open another until `work` is done. */
  async afterRelease<Result>(runId: string, env: Environment, work: () => Promise<Result>): Promise<Result> {
    if (this.#isHeld(runId)) {
      throw new ZswError('wrong_status', `A terminal is open in the worktree of ${runId}.`, 'Leave it first.');
    }
    await this.#guards.release(runId);
    return this.#inTurn(runId, env, async () => {
      const worktree = this.find(runId);
      const last = worktree && (this.#justCaptured.get(runId) ?? (await this.#capture(runId, worktree, env)));
      this.assertAllCaptured(runId);
      if (worktree && last) this.#pool.giveBack(worktree, last.snapshot);
      else this.#pool.discard(runId);
      return work();
    });
  }

  /** Where a run's patch goes. Once a workflow's worktree is gone, its agents' patches go to the user's checkout. */
  destinationOf({ checkout, project }: WorktreePlan): Checkout {
    return checkout.root === project.root ? project : (this.find(basename(checkout.root)) ?? project);
  }

  /** Gives a run that stands in for an earlier one a copy of its patch, pending unless the files hold it already. */
  async adopt(
    runId: string,
    earlier: { id: string; isMerged: boolean },
    plan: WorktreePlan,
    env: Environment,
  ): Promise<void> {
    const { base, result } = this.#records.captured(earlier.id);
    const merged = earlier.isMerged ? { applied: result.tree, carried: result.tree } : {};
    this.assign(runId, { ...plan, base });
    await this.#records.saveResult(runId, this.#records.repository(plan.project, env), { base, result, ...merged });
  }

  /** Throws if the run's worktree holds work that its patch cannot. */
  assertAllCaptured(runId: string): void {
    this.#migration.assertMoved(runId);
    if (this.find(runId)) this.failedCaptures.assertNone(runId);
    const paths = this.#records.find(runId)?.uncaptured.map(displayPath) ?? [];
    const worktree = this.find(runId);
    if (paths.length === 0 || !worktree) return;
    throw new ZswError(
      'unsupported_checkout',
      `A patch cannot hold the changes to a submodule, a nested repository or an unreadable folder, so ${worktree.root} is kept for those in ${namePaths(paths)}.`,
      `Copy them from there, and apply the other files with \`--path .\`. \`zsw delete --force --id ${runId}\` removes it.`,
    );
  }

  /** Removes all that a deleted run has here, and the project's repository if nothing else needs that. */
  forget(runId: string, env: Environment): Promise<void> {
    return this.#turns.take(runId, async () => {
      const project = this.#records.find(runId)?.project;
      this.#migration.abandon(runId);
      await this.#migration.advance(env);
      this.#pool.discard(runId);
      await this.#records.retire(runId);
      const { repositories } = this.#records;
      if (project) removePins(repositories.pathOf(project.commonDir), runId);
      await repositories.removeUnused(this.#pool.projects());
      rmSync(this.#store.paths.patchFile(runId), { force: true });
      this.failedCaptures.forget(runId);
    });
  }

  /** Removes the spare worktrees and those of runs that ended early, and counts them. Then frees what no run needs. */
  async clean(env: Environment): Promise<number> {
    await this.#migration.advance(env);
    for (const runId of this.#pool.users()) {
      const status = this.#store.runs.find(runId)?.status;
      // One that cannot be captured is kept, as its run has been told.
      if (status && endedEarly(status)) await this.release(runId, env).catch(() => {});
    }
    const removed = await this.#pool.removeSpares();
    await this.#records.expire();
    await this.#records.repositories.removeUnused(this.#pool.projects());
    await this.#records.repositories.collectGarbage(this.#pool.projects(), env);
    return removed;
  }

  #inTurn<Result>(runId: string, env: Environment, work: () => Promise<Result>): Promise<Result> {
    return this.#turns.take(runId, async () => {
      await this.#migration.advance(env);
      this.#migration.assertMoved(runId);
      return work();
    });
  }

  #isHeld(runId: string): boolean {
    return this.#holds.values().some((hold) => hold.runId === runId);
  }

  async #prepare(runId: string, { env, signal, log, needsCopies }: Opening): Promise<void> {
    const record = this.#records.get(runId);
    const shell = { runId, name: runId, env, signal, needsCopies, onOutput: (text: string) => log.terminal(text) };
    const { worktree, furnishings, wasSetUp, warnings } = await this.#preparer.prepare(
      record,
      record.result ?? record.base,
      shell,
    );
    if (!wasSetUp) warnings.push(...warnOfMissingInstall(worktree, env));
    for (const text of warnings) log.add({ type: 'notice', level: 'warning', text });
    if (warnings.length > 0) this.#store.runs.update(runId, { warnings });
    this.#records.update(runId, { furnishings });
    if (record.result) await this.#restoreUnfiltered(runId, worktree, env);
    else if (wasSetUp || (record.base.isAsCheckedOut && record.converts)) {
      // What set-up changes, or git converts, is not the agent's work.
      const { tree } = await this.#read(runId, worktree, env);
      await this.#records.repository(worktree, env).pinTrees(runId, [tree]);
      this.#records.update(runId, { base: { head: record.base.head, tree }, applied: tree });
    }
    await this.ignored.restore(runId, worktree, env);
    this.#pool.markInUse(worktree);
  }

  /** A later turn finds filtered files as the last one left them, not as the filter gives them back. */
  async #restoreUnfiltered(runId: string, worktree: WorktreeRow, env: Environment): Promise<void> {
    const { base, result } = this.#records.captured(runId);
    const changes = await this.#records.repository(worktree, env).changes(base.tree, result.tree);
    await writeContents(worktree.root, [...(await this.#records.unfiltered.read([runId], 'made', changes))]);
  }

  #read(runId: string, worktree: WorktreeRow, env: Environment): Promise<Work> {
    const { base, furnishings } = this.#records.get(runId);
    return readWork(this.#records.repository(worktree, env), worktree, base.tree, furnishings);
  }

  #capture(runId: string, worktree: WorktreeRow, env: Environment): Promise<Work> {
    return this.failedCaptures.attempt(runId, worktree.root, env, () => this.#save(runId, worktree, env));
  }

  async #save(runId: string, worktree: WorktreeRow, env: Environment): Promise<Work> {
    const { base } = this.#records.get(runId);
    const repository = this.#records.repository(worktree, env);
    // First, so that the snapshot takes in the objects that they name.
    const { own, head } = await readOwnRefs(worktree);
    const work = await this.#read(runId, worktree, env);
    const types = await repository.typesOf([...tipsOf(own), ...(head && head !== base.head ? [head] : [])]);
    await keepLargeFiles(worktree, env);
    if (work.snapshot.converts) await this.#records.unfiltered.keep(runId, 'made', worktree, env, work.changes);
    await this.#records.saveResult(runId, repository, {
      base,
      result: {
        head: head && types.get(head) === 'commit' ? head : base.head,
        tree: work.tree,
        refs: withoutBroken(own, types),
      },
      uncaptured: work.uncaptured,
    });
    await this.ignored.keep(runId, worktree, work.snapshot);
    return work;
  }
}
