import { randomUUID } from 'node:crypto';
import { cpSync, type FSWatcher, mkdirSync, readlinkSync, renameSync, rmSync, symlinkSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { entryAt } from '../../system/real-path.ts';

/** A command that keeps making a file must not keep the host busy, or fill the transcript. */
const MAX_LOOKS = 100;

/** What stands at a path: nothing (null), a link with this target, or something that a mount can guard (undefined). */
function looseEntryAt(path: string): string | null | undefined {
  const entry = entryAt(path);
  if (!entry) return null;
  return entry.isSymbolicLink() ? readlinkSync(path) : undefined;
}

/**
 * Bubblewrap can guard neither a link nor a missing file, and some files allow no placeholder: git would list one, or
 * an engine fail on it. So while a command runs, whatever appears at such a path is moved out, and a link is put back.
 * Nothing is deleted, since the user may be the one who made it.
 */
export class Strays {
  readonly #keepIn: string;
  readonly #onMoved: (note: string) => void;
  readonly #expected = new Map<string, string | null>();
  readonly #watchers = new Map<string, FSWatcher | undefined>();
  #looks = 0;

  constructor(keepIn: string, onMoved: (note: string) => void) {
    this.#keepIn = keepIn;
    this.#onMoved = onMoved;
  }

  get isGuarding(): boolean {
    return this.#expected.size > 0;
  }

  /** Each path must be directly in a mount point, which a command cannot swap for a link to somewhere else. */
  guard(paths: string[]): void {
    for (const path of paths.filter((each) => !this.#expected.has(each))) {
      const entry = looseEntryAt(path);
      if (entry === undefined) continue;
      this.#expected.set(path, entry);
      const folder = dirname(path);
      if (!this.#watchers.has(folder)) this.#watchers.set(folder, this.#watch(folder));
    }
  }

  /** Looks once more, and stops guarding. Call when no command is left running. */
  release(): void {
    for (const watcher of this.#watchers.values()) watcher?.close();
    this.#watchers.clear();
    this.#looks = 0;
    try {
      for (const path of this.#expected.keys()) this.#putRight(path, moveAcrossDisks);
    } finally {
      this.#expected.clear();
    }
  }

  /** Acting at once leaves no time for an engine to load the file. Whatever fails here is left to `release`. */
  #watch(folder: string): FSWatcher | undefined {
    const look = (name: string | null) => {
      const path = join(folder, name ?? '');
      if (this.#expected.has(path) && entryAt(path) && this.#looks++ < MAX_LOOKS) this.#putRight(path, renameSync);
    };
    try {
      return watch(folder, (_event, name) => Promise.try(look, name).catch(() => {})).on('error', () => {});
    } catch {
      return undefined;
    }
  }

  #putRight(path: string, move: (from: string, to: string) => void): void {
    const expected = this.#expected.get(path);
    if (expected === undefined || looseEntryAt(path) === expected) return;
    if (entryAt(path)) {
      const kept = join(this.#keepIn, `${basename(path)}.${randomUUID()}.blocked`);
      mkdirSync(this.#keepIn, { recursive: true });
      move(path, kept);
      this.#onMoved(`${path} is protected, so what was put there during a command has been moved to ${kept}.`);
    }
    if (expected !== null) symlinkSync(expected, path);
  }
}

/** Only for a file that nobody is still writing. */
function moveAcrossDisks(from: string, to: string): void {
  const holdsData = (path: string) => !entryAt(path)?.isFIFO();
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter: holdsData });
  rmSync(from, { recursive: true });
}
