import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Guards, Trust } from '../access/index.ts';
import { type Environment, type PatchSummary, ZswError } from '../contract/index.ts';
import { SettingsCopies } from '../machines/local/sandbox/settings-copies.ts';
import type { Store } from '../store/index.ts';
import { replaceFile } from '../system/files.ts';
import { Turns } from '../system/turns.ts';
import { Acceptances } from './acceptances.ts';
import { ProjectCommands } from './commands.ts';
import { BackgroundLandings } from './landing/background.ts';
import { Batch } from './landing/batch.ts';
import { Checks } from './landing/checks.ts';
import { Forecast } from './landing/forecast.ts';
import { Landing } from './landing/index.ts';
import { moveOntoCheckout, type Redo } from './landing/redo.ts';
import { Migration } from './migration.ts';
import { proposeEdit } from './propose.ts';
import { PatchRecords, type State } from './records.ts';
import { Relocation } from './relocation.ts';
import { Review } from './review.ts';
import { Scratch } from './scratch.ts';
import { Worktrees } from './worktrees/index.ts';
import { Pool } from './worktrees/pool.ts';
import { Preparer, type Source } from './worktrees/preparer.ts';

export { describeExit, type Shell } from './commands.ts';
export type { WorktreePlan } from './records.ts';
export type { Worktrees } from './worktrees/index.ts';

/** Worktrees, the patches that come of them, and the ways into the user's checkout. */
export class Patches {
  readonly worktrees: Worktrees;
  readonly review: Review;
  readonly forecast: Forecast;
  readonly landing: Landing;
  readonly background: BackgroundLandings;
  readonly acceptances: Acceptances;
  readonly commands: ProjectCommands;
  readonly scratch: Scratch;
  readonly #store: Store;
  readonly relocation: Relocation;
  readonly #records: PatchRecords;
  readonly #pool: Pool;
  readonly #migration: Migration;

  constructor({ store, trust, guards }: { store: Store; trust: Trust; guards: Guards }) {
    const records = new PatchRecords(store);
    rmSync(records.scratch, { recursive: true, force: true });
    mkdirSync(records.scratch);
    // The data folder may lie inside a repository, such as a home folder that is kept in git.
    replaceFile(join(store.paths.state, '.gitignore'), '*\n');
    const pool = new Pool(store);
    const commands = new ProjectCommands(store, trust, guards);
    const preparer = new Preparer(records, pool, commands);
    this.commands = commands;
    this.scratch = new Scratch(records, pool, preparer);
    const checks = new Checks(store, this.scratch, commands);
    // By checkout, so that no run starts from a patch that is half written.
    const diskTurns = new Turns();
    this.#migration = new Migration(store, records, pool);
    this.worktrees = new Worktrees(store, records, pool, preparer, diskTurns, this.#migration, guards);
    this.review = new Review(records, this.worktrees);
    this.forecast = new Forecast(records, this.worktrees, checks, commands);
    this.acceptances = new Acceptances(records);
    this.landing = new Landing(store, records, this.worktrees, checks, diskTurns, this.acceptances);
    this.background = new BackgroundLandings(store, records, commands, this.landing);
    this.#store = store;
    this.relocation = new Relocation(store, records, this.worktrees);
    this.#records = records;
    this.#pool = pool;
  }

  /** Call when the host starts. Rolls back an interrupted apply, clears half-made worktrees, and migrates. */
  async recover(env: Environment): Promise<void> {
    await this.landing.recover();
    this.#pool.recover();
    await this.#records.expire();
    for (const workspace of this.#pool.users().flatMap((runId) => this.#pool.inUse(runId) ?? []))
      await Promise.try(() => new SettingsCopies(workspace).putBack()).catch(console.error);
    await this.#migration.advance(env);
    for (const runId of this.#pool.users()) this.worktrees.failedCaptures.retryLater(runId, env);
    try {
      this.#pool.trim();
    } catch {
      // The host must start even with bad settings, to report them to whatever needs them.
    }
  }

  /** Works out again, from the files, where the patches stand that have been applied or committed. Never throws. */
  async refresh(ids: string[], env: Environment): Promise<void> {
    const written = ids.flatMap((id) => {
      const record = this.#records.find(id);
      if (!record) return [];
      const { root, commonDir } = this.worktrees.destinationOf(record);
      // What went into a workflow's worktree is part of the workflow's patch once that is gone.
      const isThere = this.#records.ledger.of(id).some(({ isNested }) => !isNested || root !== record.project.root);
      return (isThere || record.commit) && existsSync(root) && existsSync(commonDir) ? { id, root } : [];
    });
    for (const group of Map.groupBy(written, ({ root }) => root).values()) {
      const runIds = group.map(({ id }) => id);
      await Promise.try(() => new Batch(this.#records, this.worktrees, runIds, env).read()).catch(console.error);
    }
  }

  /** A workflow with no patch of its own stands for those of its agents that `isMeant` picks, if there are any. */
  async ownersOf(id: string, env: Environment, isMeant: (patch: PatchSummary) => unknown): Promise<string[]> {
    const { runs } = this.#store;
    if (runs.get(id).patch) return [id];
    const agents = runs.children(id).flatMap((agent) => (agent.isolated ? agent.id : []));
    await this.refresh(agents, env);
    const meant = agents.filter((agent) => {
      const { patch } = runs.get(agent);
      return patch && isMeant(patch);
    });
    return meant.length > 0 ? meant : [id];
  }

  /** Throws, saying why, unless one of these runs has a patch. */
  assertAnyChanges(ids: string[]): void {
    if (ids.some((id) => this.#records.find(id) && this.#store.runs.get(id).patch)) return;
    for (const id of ids) {
      this.worktrees.assertAllCaptured(id);
      this.#records.summary(id);
    }
  }

  /** Gives a finished agent a patch that edits one file. False if no checkout has that file. */
  async propose(id: string, file: string, edit: (bytes: Buffer) => Buffer, env: Environment): Promise<boolean> {
    return proposeEdit(this.#records, id, file, edit, env);
  }

  /** An isolated run's files at this moment, and what a scratch worktree needs to hold them. */
  async filesOf(id: string, env: Environment): Promise<{ source: Source; state: State }> {
    const live = await this.worktrees.look(id, env);
    const record = this.#records.get(id);
    return { source: record, state: { head: record.base.head, tree: live ?? (record.result ?? record.base).tree } };
  }

  /** Only marks it. The patch stays until its run is deleted. */
  discard(id: string): PatchSummary {
    this.#assertUnapplied(id);
    this.#records.update(id, { discarded: this.#records.captured(id).result.tree, accepted: null });
    return this.#records.summary(id);
  }

  restore(id: string): PatchSummary {
    this.#records.update(id, { discarded: null });
    return this.#records.summary(id);
  }

  /** The run must not be live. */
  async redo(id: string, env: Environment): Promise<Redo> {
    await this.refresh([id], env);
    this.#assertUnapplied(id);
    return moveOntoCheckout(this.#records, this.worktrees, id, env);
  }

  /** Call before the guards and the store close. */
  async close(): Promise<void> {
    await this.worktrees.failedCaptures.close();
    await this.landing.close();
    await this.background.idle();
    await this.#pool.idle();
  }

  #assertUnapplied(id: string): void {
    if (this.#records.summary(id).state !== 'applied') return;
    throw new ZswError('wrong_status', `${id} has been applied.`, `Take it back out with \`zsw undo --id ${id}\`.`);
  }
}
