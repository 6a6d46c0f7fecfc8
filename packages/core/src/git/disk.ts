import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { MODES } from './entries.ts';
import { paced } from './paced.ts';
import { foldersAbove, type GitPath, onDisk } from './paths.ts';

/** A file, or a symlink with its target as `bytes`. */
export interface Content {
  bytes: Buffer;
  mode: string;
  /** Without them, the file gets what the umask allows. */
  permissions?: number;
}

/** A larger file is read or written off the host's thread. */
export const MAX_SYNC_BYTES = 1024 ** 2;

export function statAt(root: string, path: GitPath): Stats | null {
  try {
    return lstatSync(onDisk(root, path), { throwIfNoEntry: false }) ?? null;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return null;
    throw error;
  }
}

/** A file or symlink that stands where the path needs a folder. Going through a symlink would leave the checkout. */
export function blockerAbove(root: string, path: GitPath): GitPath | null {
  for (const folder of foldersAbove(path)) {
    const stats = statAt(root, folder);
    if (!stats?.isDirectory()) return stats && folder;
  }
  return null;
}

/** What the checkout itself has there, as against what a symlink on the way leads to. */
export const ownStatAt = (root: string, path: GitPath): Stats | null =>
  blockerAbove(root, path) ? null : statAt(root, path);

/** Null unless the checkout itself has a file or a symlink there. */
export function fileAt(root: string, path: GitPath): Stats | null {
  const stats = ownStatAt(root, path);
  return stats?.isFile() || stats?.isSymbolicLink() ? stats : null;
}

export async function readContent(root: string, path: GitPath): Promise<Content | null> {
  const stats = fileAt(root, path);
  if (!stats) return null;
  const file = onDisk(root, path);
  if (stats.isSymbolicLink()) return { bytes: readlinkSync(file, 'buffer'), mode: MODES.link };
  return {
    bytes: stats.size > MAX_SYNC_BYTES ? await readFile(file) : readFileSync(file),
    mode: stats.mode & 0o100 ? MODES.executable : MODES.file,
    permissions: stats.mode & 0o777,
  };
}

/** Some file systems keep no executable bit, so that is not compared. */
export const isSameContent = (a: Content | null, b: Content | null): boolean =>
  a && b ? a.bytes.equals(b.bytes) && (a.mode === MODES.link) === (b.mode === MODES.link) : a === b;

/** Null unless it is a folder. */
export function entriesIn(root: string, path: GitPath): GitPath[] | null {
  if (!statAt(root, path)?.isDirectory()) return null;
  return readdirSync(onDisk(root, path), 'latin1').map((name) => `${path}/${name}`);
}

/** Everything at or below an existing path that is not a folder. */
export async function filesAt(root: string, path: GitPath): Promise<GitPath[]> {
  const files: GitPath[] = [];
  // The list grows as folders are opened.
  const pending = [path];
  for await (const next of paced(pending)) {
    const entries = entriesIn(root, next);
    if (!entries) files.push(next);
    else for (const entry of entries) pending.push(entry);
  }
  return files;
}
