// Looking through a large worktree costs more than all else that zsw does for an agent, and most agents change a few
// files and leave git alone. What the file system says of a worktree just filled tells later where not to look.
import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkout, headFileOf } from '../../git/checkout.ts';
import { displayPath, foldersAbove, type GitPath, onDisk } from '../../git/paths.ts';
import type { SnapshotOptions } from '../../git/snapshot.ts';

/** Each is looked at on the host's thread. */
const MAX_FOLDERS = 5000;
/** Git compares each pathspec with each name that it meets. */
const MAX_PLACES = 200;
/** On some file systems a second change within this time leaves the same timestamp. */
const SETTLING_MS = 2000;

/** Null if it is gone, or was changed after `settledBy`. */
function stampOf(path: string | Buffer, settledBy = Infinity): string | null {
  try {
    const { ino, size, ctimeMs } = lstatSync(path);
    return ctimeMs > settledBy ? null : `${ino} ${size} ${ctimeMs}`;
  } catch {
    return null;
  }
}

const gitStampOf = (worktree: Checkout): string => `${headFileOf(worktree)} ${stampOf(join(worktree.gitDir, 'index'))}`;

interface Filled {
  /** Tells one way of filling it from another. */
  recipe: string;
  trackedFolders: GitPath[];
  /** The outermost untracked folders and files that `keep` let stay. */
  kept: GitPath[];
  ignoresCase: boolean;
}

/** A worktree as it was when it had been filled from a plain commit. */
export class Baseline {
  readonly recipe: string;
  readonly #gitStamp: string;
  readonly #folders: Map<GitPath, string | null>;
  readonly #kept: GitPath[];
  readonly #ignoresCase: boolean;

  constructor(worktree: Checkout, { recipe, trackedFolders, kept, ignoresCase }: Filled) {
    const settledBy = Date.now() - SETTLING_MS;
    const isWatched = trackedFolders.length <= MAX_FOLDERS;
    this.recipe = recipe;
    this.#gitStamp = gitStampOf(worktree);
    this.#folders = new Map(
      trackedFolders.map((folder) => [folder, isWatched ? stampOf(onDisk(worktree.root, folder), settledBy) : null]),
    );
    this.#kept = kept;
    this.#ignoresCase = ignoresCase;
  }

  /** Whether HEAD and the index are still that commit's. */
  holdsFor(worktree: Checkout): boolean {
    return gitStampOf(worktree) === this.#gitStamp;
  }

  /** What a snapshot of it may take for granted. */
  shortcutsFor(worktree: Checkout): SnapshotOptions {
    if (!this.holdsFor(worktree)) return {};
    const untrackedIn = this.placesOfUntracked(worktree, this.changedFolders(worktree));
    return { plain: { ignoresCase: this.#ignoresCase }, untrackedIn };
  }

  /** A folder's timestamp changes with its list of names, which git's own untracked cache relies on too. */
  changedFolders({ root }: Checkout): GitPath[] {
    return [...this.#folders]
      .filter(([folder, stamp]) => stamp === null || stamp !== stampOf(onDisk(root, folder)))
      .map(([folder]) => folder);
  }

  /** Pathspecs that take in whatever git does not track, or none if git had better look everywhere. */
  placesOfUntracked({ root }: Checkout, changedFolders: GitPath[]): string[] {
    const atTop = readdirSync(root, 'latin1').filter((name) => name !== '.git' && !this.#folders.has(name));
    const places = new Set([...atTop, ...changedFolders, ...this.#kept]);
    const outermost = [...places].filter((place) => !foldersAbove(place).some((folder) => places.has(folder)));
    const canBeNamed = outermost.length <= MAX_PLACES && isUtf8(Buffer.from(outermost.join(), 'latin1'));
    return canBeNamed ? outermost.map((place) => `:(literal)${displayPath(place)}`) : [];
  }
}
