import type { Stats } from 'node:fs';
import {
  chmod,
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  rename,
  rm,
  rmdir,
  symlink,
  writeFile,
} from 'node:fs/promises';
import { type Checkout, gitIn } from './checkout.ts';
import { filteredAmong } from './conversions.ts';
import { displayPath, foldersAbove, type GitPath, onDisk } from './paths.ts';
import { isRegular, MODES, type Repository, type TreeEntry } from './repository.ts';

/** A file, or a symlink with its target as `bytes`. */
export interface Content {
  bytes: Buffer;
  mode: string;
  /** Without them, the file gets what the umask allows. */
  permissions?: number;
}

const DRAFT_NAME = '.zsw-applying';

const parentOf = (path: GitPath): GitPath => foldersAbove(path).at(-1) ?? '.';

export const statAt = (root: string, path: GitPath): Promise<Stats | null> =>
  lstat(onDisk(root, path)).catch((error) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return null;
    throw error;
  });

/** A file or symlink that stands where the path needs a folder. Going through a symlink would leave the checkout. */
export async function blockerAbove(root: string, path: GitPath): Promise<GitPath | null> {
  for (const folder of foldersAbove(path)) {
    const stats = await statAt(root, folder);
    if (!stats?.isDirectory()) return stats && folder;
  }
  return null;
}

/** Null where there is nothing, or a folder. */
export async function readContent(root: string, path: GitPath): Promise<Content | null> {
  const stats = (await blockerAbove(root, path)) ? null : await statAt(root, path);
  if (stats?.isSymbolicLink()) return { bytes: await readlink(onDisk(root, path), 'buffer'), mode: MODES.link };
  if (!stats?.isFile()) return null;
  const mode = stats.mode & 0o100 ? MODES.executable : MODES.file;
  return { bytes: await readFile(onDisk(root, path)), mode, permissions: stats.mode & 0o777 };
}

/** Some file systems keep no executable bit, so that is not compared. */
export const isSameContent = (a: Content | null, b: Content | null): boolean =>
  a && b ? a.bytes.equals(b.bytes) && (a.mode === MODES.link) === (b.mode === MODES.link) : a === b;

/** What each entry of a tree is on disk in this checkout. */
export async function contentsOf(
  repository: Repository,
  checkout: Checkout,
  entries: [GitPath, TreeEntry][],
): Promise<Map<GitPath, Content>> {
  const present = entries.filter(([, entry]) => isRegular(entry) || entry.mode === MODES.link);
  const regular = present.filter(([, entry]) => isRegular(entry)).map(([path]) => path);
  const [blobs, filtered] = await Promise.all([
    repository.readBlobs(present.map(([, { id }]) => id)),
    filteredAmong(checkout, repository.env, regular),
  ]);
  const contents = new Map<GitPath, Content>();
  for (const [index, [path, { mode, id }]] of present.entries()) {
    const smudged = filtered.has(path)
      ? await gitIn(checkout, repository.env, ['cat-file', '--filters', `--path=${displayPath(path)}`, id])
      : null;
    contents.set(path, { mode, bytes: smudged?.stdout ?? (blobs[index] as Buffer) });
  }
  return contents;
}

/** Everything below a folder that is not itself a folder. */
export async function filesBelow(root: string, folder: GitPath): Promise<GitPath[]> {
  const files: GitPath[] = [];
  for (const name of await readdir(onDisk(root, folder), 'latin1')) {
    const path = `${folder}/${name}`;
    files.push(...((await statAt(root, path))?.isDirectory() ? await filesBelow(root, path) : [path]));
  }
  return files;
}

/** Fails unless there is no file anywhere below it. */
async function removeHollowFolder(root: string, folder: GitPath): Promise<void> {
  for (const name of await readdir(onDisk(root, folder), 'latin1')) await removeHollowFolder(root, `${folder}/${name}`);
  await rmdir(onDisk(root, folder));
}

async function place(root: string, path: GitPath, { bytes, mode, permissions }: Content): Promise<void> {
  const draft = onDisk(root, `${parentOf(path)}/${DRAFT_NAME}`);
  await mkdir(onDisk(root, parentOf(path)), { recursive: true });
  if ((await statAt(root, path))?.isDirectory()) await removeHollowFolder(root, path);
  if (mode === MODES.link) await symlink(bytes, draft);
  else await writeFile(draft, bytes, { flag: 'wx', mode: permissions ?? (mode === MODES.executable ? 0o777 : 0o666) });
  if (permissions !== undefined) await chmod(draft, permissions);
  await rename(draft, onDisk(root, path));
}

/**
 * Gives each path its content, or removes it. Each file is replaced whole or not at all.
 * Like git, it removes a folder that it has emptied, unless that is one of `keptFolders`.
 */
export async function writeContents(
  root: string,
  contents: [GitPath, Content | null][],
  keptFolders: GitPath[] = [],
): Promise<void> {
  const emptied = new Set<GitPath>();
  for (const [path, content] of contents) {
    if (content || (await blockerAbove(root, path))) continue;
    if (!(await statAt(root, path))?.isDirectory()) await rm(onDisk(root, path), { force: true });
    for (const folder of foldersAbove(path)) emptied.add(folder);
  }
  for (const [path, content] of contents) if (content) await place(root, path, content);
  const innermostFirst = [...emptied.difference(new Set(keptFolders))].sort().reverse();
  // It fails on a folder that still holds something, as it should.
  for (const folder of innermostFirst) await rmdir(onDisk(root, folder)).catch(() => {});
}

/** Clears what an interrupted {@link writeContents} of these paths may have left. */
export async function removeDrafts(root: string, paths: GitPath[]): Promise<void> {
  for (const draft of new Set(paths.map((path) => `${parentOf(path)}/${DRAFT_NAME}`))) {
    if (await readContent(root, draft)) await rm(onDisk(root, draft));
  }
}
