import { type Dirent, lstatSync, type Stats } from 'node:fs';
import { type GitPath, onDisk } from '../../../../git/paths.ts';

type Kind = 'file' | 'link' | 'folder';

/** Null for a socket, a pipe or a device. */
export function kindOf(entry: Stats | Dirent): Kind | null {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'folder';
  return entry.isSymbolicLink() ? 'link' : null;
}

/** It has gone since it was listed, or is not the user's to read, such as a container's data. */
export const isOutOfReach = (error: unknown): boolean =>
  ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '');

export function ifReadable<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch (error) {
    if (isOutOfReach(error)) return null;
    throw error;
  }
}

export const readStats = (root: string, path: GitPath): Stats | null => ifReadable(() => lstatSync(onDisk(root, path)));

/** Changes with any write, even one that puts the size and the time back. */
export const stampOf = (stats: Stats | null): string =>
  stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : 'gone';

/** A file, link or folder of the source that comes along. */
export class Item {
  readonly path: GitPath;
  readonly kind: Kind;
  readonly isInPackages: boolean;
  readonly children: Item[] = [];
  /** How many items it amounts to, with itself. */
  files = 1;
  /** Nothing in it is left out. */
  isWhole = true;
  readonly #source: string;
  #stats: Stats | null | undefined;

  constructor(source: string, path: GitPath, kind: Kind, isInPackages: boolean) {
    this.#source = source;
    this.path = path;
    this.kind = kind;
    this.isInPackages = isInPackages;
  }

  /** As they were when first asked for. That is most of a walk's time, and an overlay needs almost none of them. */
  get stats(): Stats | null {
    if (this.#stats === undefined) this.#stats = readStats(this.#source, this.path);
    return this.#stats;
  }

  isAtLeast({ files, bytes }: Size): boolean {
    return this.files >= files || everythingIn([this]).reduce((sum, item) => sum + (item.stats?.size ?? 0), 0) >= bytes;
  }
}

export interface Size {
  files: number;
  bytes: number;
}

export function everythingIn(items: Item[]): Item[] {
  const found = [...items];
  for (const item of found) for (const child of item.children) found.push(child);
  return found;
}
