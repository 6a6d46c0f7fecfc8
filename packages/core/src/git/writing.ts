import {
  chmodSync,
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmdirSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { open, rmdir, writeFile } from 'node:fs/promises';
import {
  blockerAbove,
  type Content,
  entriesIn,
  fileAt,
  isSameContent,
  MAX_SYNC_BYTES,
  ownStatAt,
  readContent,
} from './disk.ts';
import { MODES } from './entries.ts';
import { paced } from './paced.ts';
import { displayPath, folderOf, foldersAbove, type GitPath, onDisk } from './paths.ts';

export const DRAFT_NAME = '.zsw-applying';

const FLUSHES_AT_ONCE = 64;

/** A file is no longer what a write was worked out from. It has been left as it is. */
export class SavedMeanwhile extends Error {
  readonly path: GitPath;

  constructor(path: GitPath) {
    super(`${displayPath(path)} was saved meanwhile.`);
    this.path = path;
  }
}

interface Writing {
  /** Folders that stay even if they are left empty. */
  keptFolders?: GitPath[];
  /** What each path must hold until it is replaced, or else {@link SavedMeanwhile} is thrown. */
  expected?: Map<GitPath, Content | null>;
}

const isSameFile = (a: Stats | null, b: Stats | null): boolean =>
  a?.ino === b?.ino && a?.size === b?.size && a?.mtimeMs === b?.mtimeMs;

/** Nothing can lock an editor out, so the old file is looked at just before `replace`, and again just after. */
async function ifAsExpected(root: string, path: GitPath, { expected }: Writing, replace: () => void): Promise<void> {
  if (!expected) return replace();
  const seen = fileAt(root, path);
  const isExpected = isSameContent(await readContent(root, path), expected.get(path) ?? null);
  if (!isExpected || !isSameFile(seen, fileAt(root, path))) throw new SavedMeanwhile(path);
  if (!seen?.isFile()) return replace();
  const old = openSync(onDisk(root, path), 'r');
  try {
    replace();
    if (isSameFile(seen, fstatSync(old))) return;
    writeFileSync(onDisk(root, path), readFileSync(old), { mode: seen.mode });
    throw new SavedMeanwhile(path);
  } finally {
    closeSync(old);
  }
}

/** Removes a folder that holds only empty folders. It fails on one with a file in it. */
function removeIfFolder(root: string, path: GitPath): void {
  const entries = entriesIn(root, path);
  if (!entries) return;
  for (const entry of entries) removeIfFolder(root, entry);
  rmdirSync(onDisk(root, path));
}

async function place(
  root: string,
  path: GitPath,
  { bytes, mode, permissions }: Content,
  writing: Writing,
): Promise<void> {
  const draft = onDisk(root, folderOf(path) + DRAFT_NAME);
  const options = { flag: 'wx', mode: permissions ?? (mode === MODES.executable ? 0o777 : 0o666) };
  removeIfFolder(root, path);
  if (mode === MODES.link) symlinkSync(bytes, draft);
  else if (bytes.length > MAX_SYNC_BYTES) await writeFile(draft, bytes, options);
  else writeFileSync(draft, bytes, options);
  if (permissions !== undefined) chmodSync(draft, permissions);
  await ifAsExpected(root, path, writing, () => renameSync(draft, onDisk(root, path)));
}

/**
 * Gives each path its content, or removes it. Each file is replaced whole or not at all.
 * Like git, it removes a folder that it has emptied, unless that is one of `keptFolders`.
 */
export async function writeContents(
  root: string,
  contents: [GitPath, Content | null][],
  writing: Writing = {},
): Promise<void> {
  const emptied = new Set<GitPath>();
  for await (const [path, content] of paced(contents)) {
    if (content || blockerAbove(root, path)) continue;
    if (fileAt(root, path)) await ifAsExpected(root, path, writing, () => unlinkSync(onDisk(root, path)));
    for (const folder of foldersAbove(path)) emptied.add(folder);
  }
  // They go before any file is written, or a folder that is renamed to another letter case would keep its old name.
  const needed = new Set([
    ...(writing.keptFolders ?? []),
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
    await place(root, path, content, writing);
  }
}

/** Waits until these files, and their folders' lists of names, would outlast a power cut. */
export async function flush(root: string, paths: GitPath[]): Promise<void> {
  const queue = new Set([...paths, ...paths.flatMap(foldersAbove), '.']).values();
  const work = async (): Promise<void> => {
    for (const path of queue) {
      const stats = ownStatAt(root, path);
      if (!stats?.isFile() && !stats?.isDirectory()) continue;
      const file = await open(onDisk(root, path));
      await file.sync().finally(() => file.close());
    }
  };
  await Promise.all(Array.from({ length: FLUSHES_AT_ONCE }, work));
}

/** Clears what an interrupted {@link writeContents} of these paths may have left. */
export async function removeDrafts(root: string, paths: GitPath[]): Promise<void> {
  for await (const draft of paced(new Set(paths.map((path) => folderOf(path) + DRAFT_NAME)))) {
    if (fileAt(root, draft)) unlinkSync(onDisk(root, draft));
  }
}
