import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { locateCheckout } from '../../git/checkout.ts';
import type { GitPath } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import type { Snapshot, SnapshotOptions } from '../../git/snapshot.ts';
import type { Store } from '../../store/index.ts';
import { type WorktreeRow, WorktreeTable } from '../../store/worktrees.ts';
import { readTextIfPresent } from '../../system/files.ts';
import { Turns } from '../../system/turns.ts';
import type { Baseline } from './baseline.ts';
import type { Spare } from './fill.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
/** For this long after its last snapshot, a spare is taken to be as that found it. */
const FRESH_MS = 1000;
/** The rest of a worktree's git folder is the last run's: a half-done rebase, a lock, a reflog. */
const LASTING_GIT_FILES = ['commondir', 'gitdir', 'HEAD', 'index'];

/** After `git worktree prune`, the same git folder may belong to another worktree. */
function isRegistered({ root, gitDir }: WorktreeRow): boolean {
  const link = readTextIfPresent(join(gitDir, 'gitdir'));
  return link !== null && resolve(gitDir, link.trim()) === join(root, '.git');
}

/** As a host leaves it that dies while removing it or rewriting the link. Git locks one that it is still making. */
const isUnlinked = ({ gitDir }: WorktreeRow): boolean =>
  !readTextIfPresent(join(gitDir, 'gitdir')) && !existsSync(join(gitDir, 'locked'));

/** An agent can write in its git folder, and a link or a changed path there would lead the next reset elsewhere. */
function isIntact(worktree: WorktreeRow): boolean {
  const { gitDir, commonDir } = worktree;
  return (
    LASTING_GIT_FILES.every((name) => lstatSync(join(gitDir, name), { throwIfNoEntry: false })?.isFile()) &&
    resolve(gitDir, readTextIfPresent(join(gitDir, 'commondir'))?.trim() ?? '') === commonDir &&
    isRegistered(worktree)
  );
}

/** Makes, reuses and removes worktrees. Reuse matters: a reset costs about a twentieth of a new checkout. */
export class Pool {
  readonly #store: Store;
  readonly #table: WorktreeTable;
  readonly #folder: string;
  readonly #turns = new Turns();
  /** By a worktree's git folder, which stays the same as it moves. */
  readonly #known = new Map<string, { baseline?: Baseline; touched?: GitPath[] }>();

  constructor(store: Store) {
    this.#store = store;
    this.#table = new WorktreeTable(store.database);
    this.#folder = realpathSync.native(store.paths.worktrees);
  }

  pathOf(name: string): string {
    return join(this.#folder, name);
  }

  /** Null if it has none, or if somebody has removed the folder. */
  inUse(name: string): WorktreeRow | null {
    const worktree = this.#table.find(this.pathOf(name));
    return worktree?.state === 'in-use' && existsSync(worktree.root) ? worktree : null;
  }

  /** The runs that have a worktree. */
  users(): string[] {
    return this.#table.inState('in-use').map(({ root }) => basename(root));
  }

  /** Outside the worktree, and removed with it. */
  submoduleFolderOf(root: string): string {
    return `${root}.submodules`;
  }

  /** Its files are still the last run's. */
  takeSpare(name: string, commonDir: string): Spare | null {
    this.discard(name);
    for (const spare of this.#table.inState('spare')) {
      if (spare.commonDir !== commonDir) continue;
      if (isRegistered(spare) && existsSync(spare.root)) {
        const leavings = { ...this.#known.get(spare.gitDir), isFresh: Date.now() - spare.since < FRESH_MS };
        return { worktree: this.#move(spare, this.pathOf(name), 'preparing'), leavings };
      }
      this.#remove(spare);
    }
    return null;
  }

  /** It has no files yet. */
  async create(name: string, repository: Repository, commit: string): Promise<WorktreeRow> {
    const root = this.pathOf(name);
    this.discard(name);
    const { commonDir } = repository;
    this.#markUnfinished({ root, gitDir: join(commonDir, 'worktrees', name), commonDir, converts: false });
    // Git reads the other worktrees' folders as it adds one, and fails on any that is half written.
    await this.#turns.take(commonDir, () =>
      repository.git(['worktree', 'add', '--force', '--detach', '--no-checkout', root, commit]),
    );
    return this.#table.put({ ...(await locateCheckout(root, repository.env)), state: 'preparing', converts: false });
  }

  setBaseline({ gitDir }: WorktreeRow, baseline: Baseline | undefined): void {
    this.#known.set(gitDir, { baseline });
  }

  /** What a snapshot of it may take for granted. */
  shortcutsFor(worktree: WorktreeRow): SnapshotOptions {
    return this.#known.get(worktree.gitDir)?.baseline?.shortcutsFor(worktree) ?? {};
  }

  markInUse(worktree: WorktreeRow): void {
    this.#table.put({ ...worktree, state: 'in-use' });
  }

  /** Keeps it for the next run in its repository, if its last snapshot shows nothing that a reset would miss. */
  giveBack(worktree: WorktreeRow, left: Snapshot | null): void {
    const hasNested = left?.nested.length !== 0 || existsSync(this.submoduleFolderOf(worktree.root));
    if (!left || left.overlooks || hasNested || !isIntact(worktree)) {
      this.#remove(worktree);
      return;
    }
    const lasting = new Set([...LASTING_GIT_FILES, 'reftable']);
    for (const name of readdirSync(worktree.gitDir)) {
      if (!lasting.has(name)) rmSync(join(worktree.gitDir, name), { recursive: true });
    }
    const converts = worktree.converts || left.converts;
    this.#move({ ...worktree, converts }, this.pathOf(`spare-${randomUUID()}`), 'spare');
    this.#known.set(worktree.gitDir, { ...this.#known.get(worktree.gitDir), touched: left.touched });
    this.trim();
  }

  discard(name: string): void {
    const worktree = this.#table.find(this.pathOf(name));
    if (worktree) this.#remove(worktree);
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
      if (/^(spare|trash)-[\da-f-]{36}$/.test(name) && !this.#table.find(this.pathOf(name)))
        this.#erase(this.pathOf(name));
    }
    for (const worktree of this.#table.inState('preparing')) this.#remove(worktree);
  }

  idle(): Promise<void> {
    return this.#turns.idle();
  }

  /** Call before changing anything on disk, so that the next host clears away what a crash leaves half done. */
  #markUnfinished(worktree: Omit<WorktreeRow, 'state' | 'since'>): void {
    this.#table.put({ ...worktree, state: 'preparing' });
  }

  /** Does what `git worktree move` does, without a process. See "Details" in git-worktree(1). */
  #move(worktree: WorktreeRow, root: string, state: WorktreeRow['state']): WorktreeRow {
    this.#store.database.transaction(() => {
      this.#markUnfinished(worktree);
      this.#markUnfinished({ ...worktree, root });
    });
    renameSync(worktree.root, root);
    writeFileSync(join(worktree.gitDir, 'gitdir'), `${join(root, '.git')}\n`);
    rmSync(join(root, '.git'), { recursive: true, force: true });
    writeFileSync(join(root, '.git'), `gitdir: ${worktree.gitDir}\n`);
    return this.#store.database.transaction(() => {
      this.#table.remove(worktree.root);
      return this.#table.put({ ...worktree, root, state });
    });
  }

  /** It is gone at once as far as git and other runs can tell. The slow part happens in the background. */
  #remove(worktree: WorktreeRow): void {
    this.#markUnfinished(worktree);
    this.#known.delete(worktree.gitDir);
    if (isRegistered(worktree) || isUnlinked(worktree)) rmSync(worktree.gitDir, { recursive: true, force: true });
    for (const folder of [worktree.root, this.submoduleFolderOf(worktree.root)].filter(existsSync)) {
      const trash = this.pathOf(`trash-${randomUUID()}`);
      renameSync(folder, trash);
      this.#erase(trash);
    }
    this.#table.remove(worktree.root);
  }

  /** Symlinks are removed, never followed. What fails now is tried again at the next start. */
  #erase(folder: string): void {
    this.#turns.take('trash', () => rm(folder, { recursive: true, force: true })).catch(() => {});
  }
}
