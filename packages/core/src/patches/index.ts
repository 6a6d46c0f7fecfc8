import { mkdirSync, rmSync } from 'node:fs';
import type { Store } from '../store/index.ts';
import { PatchRecords } from './records.ts';
import { Worktrees } from './worktrees/index.ts';
import { Pool } from './worktrees/pool.ts';
import { Preparer } from './worktrees/preparer.ts';

export type { WorktreePlan } from './records.ts';
export type { Worktrees } from './worktrees/index.ts';

export class Patches {
  readonly worktrees: Worktrees;
  readonly #pool: Pool;

  constructor({ store }: { store: Store }) {
    const records = new PatchRecords(store);
    rmSync(records.scratch, { recursive: true, force: true });
    mkdirSync(records.scratch);
    this.#pool = new Pool(store);
    this.worktrees = new Worktrees(store, records, this.#pool, new Preparer(store, records, this.#pool));
  }

  /** Call when the host starts. */
  async recover(): Promise<void> {
    this.#pool.recover();
  }

  /** Waits for the worktrees that are being removed. */
  close(): Promise<void> {
    return this.#pool.idle();
  }
}
