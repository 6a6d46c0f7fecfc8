import { chmodSync, mkdirSync, readdirSync, type Stats, unlinkSync, utimesSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { blockerAbove, statAt } from '../../../../git/disk.ts';
import { paced } from '../../../../git/paced.ts';
import { folderOf, type GitPath, onDisk } from '../../../../git/paths.ts';
import type { Matcher } from './includes.ts';
import { type Item, stampOf } from './item.ts';
import { isBuildOutput } from './kinds.ts';
import type { Tracked } from './listing.ts';
import { cloneInto, isWorthCloning, type Writing, writeItem } from './write.ts';

/** For each copied file, the stamps that its original and it had. One that no longer fits is only copied again. */
export type Ledger = Map<GitPath, string>;

/** Tracked files must be newer than any output, by a whole second for some tools, and still not be in the future. */
const OUTPUT_AGE_MS = 2000;

interface Terms extends Writing {
  root: string;
  /** The workspace's own files, which are left alone. */
  tracked: Tracked;
  /** Null if the project keeps nothing. */
  isKept: Matcher | null;
  /** Folders to leave empty, for overlays. */
  mountPoints: ReadonlySet<Item>;
}

/** Makes a workspace's ignored files equal to the source's, whatever the last run did. It follows no link. */
export class Copy {
  readonly ledger: Ledger = new Map();
  hasChanged = false;
  /** The time of the latest file that a build may have made. */
  newestOutputMs = 0;
  readonly #terms: Terms;
  readonly #before: Ledger;
  readonly #latestAllowedMs = Date.now() - OUTPUT_AGE_MS;

  constructor(terms: Terms, before: Ledger) {
    this.#terms = terms;
    this.#before = before;
  }

  async update(items: Item[]): Promise<void> {
    const { root } = this.#terms;
    for await (const item of paced(items)) {
      if (blockerAbove(root, item.path)) continue;
      mkdirSync(onDisk(root, folderOf(item.path)), { recursive: true });
      await this.#update(item, false);
    }
    this.hasChanged ||= this.ledger.size !== this.#before.size;
  }

  /** `isCloned` says that `cp` has just made it. */
  async #update(item: Item, isCloned: boolean): Promise<void> {
    const { root, tracked, isKept, signal } = this.#terms;
    const { path } = item;
    if (tracked.files.has(path) || (item.kind !== 'folder' && tracked.folders.has(path))) return;
    signal.throwIfAborted();
    const present = statAt(root, path);
    const isEmpty = (): boolean => readdirSync(onDisk(root, path)).length === 0;
    if (present && !isCloned && isKept?.(path, present.isDirectory()) && !(present.isDirectory() && isEmpty())) return;
    await (item.kind === 'folder'
      ? this.#updateFolder(item, present, isCloned)
      : this.#updateFile(item, present, isCloned));
  }

  async #updateFolder(item: Item, present: Stats | null, isCloned: boolean): Promise<void> {
    const { root, mountPoints } = this.#terms;
    const place = onDisk(root, item.path);
    const children = mountPoints.has(item) ? [] : item.children;
    if (present && !present.isDirectory()) unlinkSync(place);
    const isNew = !present?.isDirectory();
    const holdsOverlay = (): boolean => mountPoints.values().some(({ path }) => `${path}/`.startsWith(`${item.path}/`));
    const clones = isNew && isWorthCloning(item) && !holdsOverlay();
    const isFresh = clones ? await cloneInto(root, item, this.#terms) : isCloned;
    if (isNew) mkdirSync(place, { recursive: true });
    // A read-only folder, as in Go's module cache, could be neither brought up to date nor removed.
    const mode = (item.stats?.mode ?? 0) | 0o700;
    if (isNew || present?.mode !== mode) chmodSync(place, mode);

    const wanted = new Set(children.map(({ path }) => path));
    for (const name of readdirSync(place, 'latin1')) {
      if (!wanted.has(`${item.path}/${name}`)) await this.#remove(`${item.path}/${name}`);
    }
    for await (const child of paced(children)) await this.#update(child, isFresh);
  }

  async #updateFile(item: Item, present: Stats | null, isCloned: boolean): Promise<void> {
    const { root, misplaced } = this.#terms;
    const { path } = item;
    // What is rewritten depends on the workspace's path, which is another for each run.
    const original = stampOf(item.stats) + (misplaced.has(item) ? root : '');
    const recordOf = (stats: Stats): string => `${original} ${stampOf(stats)}`;
    const isCurrent = present && (isCloned ? !misplaced.has(item) : this.#before.get(path) === recordOf(present));
    let stats = present;
    if (!isCurrent) {
      if (present?.isDirectory()) await rm(onDisk(root, path), { recursive: true });
      else if (present) unlinkSync(onDisk(root, path));
      if (!(await writeItem(root, item, this.#terms))) return;
      stats = statAt(root, path);
    }
    if (!stats) return;
    if (stats.isFile() && isBuildOutput(item)) {
      if (stats.mtimeMs > this.#latestAllowedMs) {
        utimesSync(onDisk(root, path), this.#latestAllowedMs / 1000, this.#latestAllowedMs / 1000);
        stats = statAt(root, path) ?? stats;
      }
      this.newestOutputMs = Math.max(this.newestOutputMs, stats.mtimeMs);
    }
    const record = recordOf(stats);
    this.hasChanged ||= record !== this.#before.get(path);
    this.ledger.set(path, record);
  }

  /** Leaves what is tracked or kept. */
  async #remove(path: GitPath): Promise<void> {
    const { root, tracked, isKept } = this.#terms;
    const place = onDisk(root, path);
    const isFolder = Boolean(statAt(root, path)?.isDirectory());
    if (tracked.files.has(path) || isKept?.(path, isFolder)) return;
    if (isFolder && (isKept || tracked.folders.has(path))) {
      for (const name of readdirSync(place, 'latin1')) await this.#remove(`${path}/${name}`);
      if (readdirSync(place).length > 0) return;
    }
    await rm(place, { recursive: true, force: true });
  }
}
