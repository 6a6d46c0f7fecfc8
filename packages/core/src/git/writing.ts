import { chmodSync, mkdirSync, renameSync, rmdirSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs';
import { rmdir, writeFile } from 'node:fs/promises';
import { blockerAbove, type Content, entriesIn, fileAt, MAX_SYNC_BYTES } from './disk.ts';
import { MODES } from './entries.ts';
import { paced } from './paced.ts';
import { folderOf, foldersAbove, type GitPath, onDisk } from './paths.ts';

export const DRAFT_NAME = '.zsw-applying';

/** Removes a folder that holds only empty folders. It fails on one with a file in it. */
function removeIfFolder(root: string, path: GitPath): void {
  const entries = entriesIn(root, path);
  if (!entries) return;
  for (const entry of entries) removeIfFolder(root, entry);
  rmdirSync(onDisk(root, path));
}

async function place(root: string, path: GitPath, { bytes, mode, permissions }: Content): Promise<void> {
  const draft = onDisk(root, folderOf(path) + DRAFT_NAME);
  const options = { flag: 'wx', mode: permissions ?? (mode === MODES.executable ? 0o777 : 0o666) };
  removeIfFolder(root, path);
  if (mode === MODES.link) symlinkSync(bytes, draft);
  else if (bytes.length > MAX_SYNC_BYTES) await writeFile(draft, bytes, options);
  else writeFileSync(draft, bytes, options);
  if (permissions !== undefined) chmodSync(draft, permissions);
  renameSync(draft, onDisk(root, path));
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
  for await (const [path, content] of paced(contents)) {
    if (content || blockerAbove(root, path)) continue;
    if (fileAt(root, path)) unlinkSync(onDisk(root, path));
    for (const folder of foldersAbove(path)) emptied.add(folder);
  }
  // They go before any file is written, or a folder that is renamed to another letter case would keep its old name.
  const needed = new Set([
    ...keptFolders,
    ...contents.flatMap(([path, content]) => (content ? foldersAbove(path) : [])),
  ]);
  const innermostFirst = [...emptied.difference(needed)].sort().reverse();
  // It fails on a folder that still holds something, as it should.
  for (const folder of innermostFirst) await rmdir(onDisk(root, folder)).catch(() => {});
  const made = new Set<GitPath>();
  for await (const [path, content] of paced(contents)) {
    if (!content) continue;
    const folder = folderOf(path);
    if (!made.has(folder)) mkdirSync(onDisk(root, folder), { recursive: true });
    made.add(folder);
    await place(root, path, content);
  }
}

/** Clears what an interrupted {@link writeContents} of these paths may have left. */
export async function removeDrafts(root: string, paths: GitPath[]): Promise<void> {
  for await (const draft of paced(new Set(paths.map((path) => folderOf(path) + DRAFT_NAME)))) {
    if (fileAt(root, draft)) unlinkSync(onDisk(root, draft));
  }
}
