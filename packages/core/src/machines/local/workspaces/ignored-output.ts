// Finds the files that a run wrote where git does not look.
import { constants, readdirSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { ownStatAt } from '../../../git/disk.ts';
import { paced } from '../../../git/paced.ts';
import { type GitPath, onDisk } from '../../../git/paths.ts';
import type { Snapshot } from '../../../git/snapshot.ts';
import type { Workspace } from '../../../system/workspace.ts';
import { ifReadable, isOutOfReach, readStats } from './dependencies/item.ts';
import { holdsPackages, isLeftOut } from './dependencies/kinds.ts';

export interface Written {
  path: GitPath;
  stats: Stats;
}

const CACHE_FOLDER =
  /(^|\/)(\.(cache|parcel-cache|turbo|vite|next|nuxt|svelte-kit|angular|build|bundle|dart_tool|terraform|pixi|tox|nox|hypothesis|yarn|pnpm-store|npm|zig-cache)|_build|bower_components|DerivedData|\.husky\/_)$/;
const CACHE_FILE = /\.(tsbuildinfo|pyc|o|class)$|(^|\/)\.(eslint|stylelint)cache$/;
/** By these a folder of any name is a cache (https://bford.info/cachedir/), an environment or a repository. */
const MARKS = new Set(['CACHEDIR.TAG', 'pyvenv.cfg', 'conda-meta', 'CMakeCache.txt', '.git']);

const startFile = ({ folder }: Workspace): string => join(folder, 'handed-over');

/** What changes from now on is the run's doing. The time is a file's, because the file system has a clock of its own. */
export const markHandOver = (workspace: Workspace): void => writeFileSync(startFile(workspace), String(Date.now()));

async function writtenUnder(root: string, top: GitPath, isNew: (file: Written) => boolean): Promise<Written[]> {
  const found: Written[] = [];
  // The list grows as folders are opened.
  const pending = [top];
  for await (const path of paced(pending)) {
    const stats = isLeftOut(path) ? null : readStats(root, path);
    if (stats?.isFile() && !CACHE_FILE.test(path) && isNew({ path, stats })) found.push({ path, stats });
    if (!stats?.isDirectory() || holdsPackages(path, path === top) || CACHE_FOLDER.test(path)) continue;
    const names = ifReadable(() => readdirSync(onDisk(root, path), 'latin1')) ?? [];
    if (!names.some((name) => MARKS.has(name))) for (const name of names) pending.push(`${path}/${name}`);
  }
  return found;
}

/** The ignored files that were written since the hand-over, in a list for each outermost path. */
export async function findIgnoredOutput(workspace: Workspace, { others, read }: Snapshot): Promise<Written[][]> {
  const tops = others.filter((path) => !read.has(path)).map((path) => path.replace(/\/$/, ''));
  if (tops.length === 0) return [];
  const since = statSync(startFile(workspace), { throwIfNoEntry: false })?.ctimeMs ?? 0;
  const isNew = ({ path, stats }: Written): boolean => stats.ctimeMs >= since && !read.has(path);
  const groups: Written[][] = [];
  for await (const top of paced(tops)) groups.push(await writtenUnder(workspace.root, top, isNew));
  return groups.filter((group) => group.length > 0);
}

/** Null if it has gone. A process of the run's may still be there to put a link in its way, which is not followed. */
export async function readWritten(root: string, path: GitPath): Promise<Buffer | null> {
  try {
    await using file = await open(onDisk(root, path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = await file.stat();
    return stats.isFile() && stats.ino === ownStatAt(root, path)?.ino ? await file.readFile() : null;
  } catch (error) {
    if (isOutOfReach(error) || (error as NodeJS.ErrnoException).code === 'ELOOP') return null;
    throw error;
  }
}
