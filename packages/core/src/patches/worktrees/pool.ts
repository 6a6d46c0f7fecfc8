import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Checkout } from '../../git/checkout.ts';
import type { Snapshot } from '../../git/snapshot.ts';
import { workspaceAt } from '../../machines/local/workspaces/git-folders.ts';
import { submoduleFolderOf } from '../../machines/local/workspaces/submodules.ts';
import type { Store } from '../../store/index.ts';
import { type WorktreeRow, WorktreeTable } from '../../store/worktrees.ts';
import { removeFolder } from '../../system/folders.ts';
import { Turns } from '../../system/turns.ts';
import type { Workspace } from '../../system/workspace.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

/** Makes, reuses and removes worktrees. Reuse matters: a reset costs about a twentieth of a new checkout. */
export class Pool {
  readonly #store: Store;
  readonly #table: WorktreeTable;
  readonly #folder: string;
  readonly #workspaces: string;
  readonly #turns = new Turns();

  constructor(store: Store) {
    this.#store = store;
    this.#table = new WorktreeTable(store.database);
    this.#folder = realpathSync.native(store.paths.worktrees);
    this.#workspaces = realpathSync.native(store.paths.workspaces);
  }

  pathOf(name: string): string {
    return join(this.#folder, name);
  }

  /** Null if it has none, or if somebody has removed the folder. */
  inUse(name: string): WorktreeRow | null {
    const worktree = this.#table.find(this.pathOf(name));
    return worktree?.state === 'in-use' && existsSync(worktree.root) ? worktree : null;
  }

  has(name: string): boolean {
    return this.#table.find(this.pathOf(name)) !== null;
  }

  /** The runs that have a worktree. */
  users(): string[] {
    return this.#table.inState('in-use').map(({ root }) => basename(root));
  }

  /** The common folders of the repositories that have a worktree, in any state. */
  projects(): string[] {
    return this.#table.all().map(({ project }) => project.commonDir);
  }

  /** Its files are still the last run's. */
  takeSpare(name: string, project: Checkout, source: string): WorktreeRow | null {
    this.discard(name);
    for (const spare of this.#table.inState('spare')) {
      if (spare.project.commonDir !== project.commonDir) continue;
      if (existsSync(spare.root)) return this.#move({ ...spare, project, source }, this.pathOf(name), 'preparing');
      this.#remove(spare);
    }
    return null;
  }

  /** A workspace with a folder of its own, of which nothing is stored or on disk yet. */
  draft(name: string, project: Checkout, source: string): Workspace {
    return workspaceAt(this.pathOf(name), join(this.#workspaces, randomUUID()), project, source);
  }

  /** It is empty. */
  create(name: string, project: Checkout, source: string): WorktreeRow {
    this.discard(name);
    const worktree = this.#table.put({ ...this.draft(name, project, source), state: 'preparing', converts: false });
    mkdirSync(worktree.root);
    return worktree;
  }

  update(worktree: Omit<WorktreeRow, 'since'>): WorktreeRow {
    return this.#table.put(worktree);
  }

  markInUse(worktree: WorktreeRow): void {
    this.#table.put({ ...worktree, state: 'in-use' });
  }

  /** Keeps it for the next run in its repository, if its last snapshot shows nothing that a reset would miss. */
  giveBack(worktree: WorktreeRow, left: Snapshot | null): void {
    const hasNested = left?.nested.length !== 0 || existsSync(submoduleFolderOf(worktree));
    if (!left || left.overlooks || hasNested) {
      this.#remove(worktree);
      return;
    }
    const converts = worktree.converts || left.converts;
    this.#move({ ...worktree, converts }, this.pathOf(`spare-${randomUUID()}`), 'spare');
    this.trim();
  }

  discard(name: string): void {
    const worktree = this.#table.find(this.pathOf(name));
    if (worktree) this.#remove(worktree);
  }

  /** The folder, if there is one, is gone from its place at once. */
  throwAway(folder: string): void {
    if (!existsSync(folder)) return;
    const trash = this.pathOf(`trash-${randomUUID()}`);
    renameSync(folder, trash);
    this.#erase(trash);
  }

  /** Holds the spares to the number and age that the settings allow. */
  trim(): void {
    const { maxSpare, spareDays } = this.#store.settings.read().worktrees;
    for (const [index, spare] of this.#table.inState('spare').entries()) {
      if (index >= maxSpare || Date.now() - spare.since > spareDays * DAY_MS) this.#remove(spare);
    }
  }

  async removeSpares(): Promise<number> {
    const spares = this.#table.inState('spare');
    for (const spare of spares) this.#remove(spare);
    await this.idle();
    return spares.length;
  }

  /** Clears what a dead host left half made or half removed. */
  recover(): void {
    for (const name of readdirSync(this.#folder)) {
      if (/^trash-[\da-f-]{36}$/.test(name)) this.#erase(this.pathOf(name));
    }
    for (const worktree of this.#table.inState('preparing')) this.#remove(worktree);
    const known = new Set(this.#table.all().map(({ folder }) => basename(folder)));
    for (const name of readdirSync(this.#workspaces)) if (!known.has(name)) this.#erase(join(this.#workspaces, name));
  }

  idle(): Promise<void> {
    return this.#turns.idle();
  }

  /** Call before changing anything on disk, so that the next host clears away what a crash leaves half done. */
  #markUnfinished(worktree: Omit<WorktreeRow, 'state' | 'since'>): void {
    this.#table.put({ ...worktree, state: 'preparing' });
  }

  #move(worktree: WorktreeRow, root: string, state: WorktreeRow['state']): WorktreeRow {
    this.#store.database.transaction(() => {
      this.#markUnfinished(worktree);
      this.#markUnfinished({ ...worktree, root });
    });
    renameSync(worktree.root, root);
    return this.#store.database.transaction(() => {
      this.#table.remove(worktree.root);
      return this.#table.put({ ...worktree, root, state });
    });
  }

  /** It is gone at once as far as other runs can tell. The slow part happens in the background. */
  #remove(worktree: WorktreeRow): void {
    this.#markUnfinished(worktree);
    for (const folder of [worktree.root, worktree.folder]) this.throwAway(folder);
    this.#table.remove(worktree.root);
  }

  /** Symlinks are removed, never followed. What fails now is tried again at the next start. */
  #erase(folder: string): void {
    this.#turns.take('trash', () => removeFolder(folder)).catch(() => {});
  }
}
