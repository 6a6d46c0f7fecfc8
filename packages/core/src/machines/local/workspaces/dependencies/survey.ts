import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { posix } from 'node:path';
import { paced } from '../../../../git/paced.ts';
import { foldersAbove, type GitPath, onDisk } from '../../../../git/paths.ts';
import type { Includes } from './includes.ts';
import { holdsPackages, isKnownFolder, isLeftOut } from './kinds.ts';

interface Size {
  /** Folders and links count too. */
  files: number;
  bytes: number;
}

/** A file, link or folder of the source that comes along. Its size takes in its contents. */
export interface Item extends Size {
  path: GitPath;
  kind: 'file' | 'link' | 'folder';
  mode: number;
  mtimeMs: number;
  stamp: string;
  children: Item[];
  /** Nothing in it is left out. */
  isWhole: boolean;
  isInPackages: boolean;
}

/** Of ignored files that no known tool made, this much comes along in all, the smallest first. */
export const MAX_UNKNOWN: Size = { files: 50_000, bytes: 1024 ** 3 };

/** Changes with any write, even one that puts the size and the time back. */
export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino}:${size}:${mtimeMs}:${ctimeMs}`;

export function* everythingIn(items: Item[]): Generator<Item> {
  const pending = [...items];
  for (let item = pending.pop(); item; item = pending.pop()) {
    yield item;
    for (const child of item.children) pending.push(child);
  }
}

const isTooMuch = ({ files, bytes }: Size): boolean => files > MAX_UNKNOWN.files || bytes > MAX_UNKNOWN.bytes;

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

export interface Scope {
  root: string;
  includes: Includes;
  /** Not even .worktreeinclude brings these. */
  offLimits: Set<GitPath>;
  /** Nothing comes along unless .worktreeinclude names it. */
  isOptIn: boolean;
}

/** What a folder passes on to its contents. */
interface Inherited {
  isOutermost?: boolean;
  isWanted: boolean;
  isKnown: boolean;
  isInPackages: boolean;
  /** Adds up what counts towards {@link MAX_UNKNOWN}. */
  unknown: Size;
}

async function visit(scope: Scope, path: GitPath, above: Inherited): Promise<Item | null> {
  const place = onDisk(scope.root, path);
  const stats = scope.offLimits.has(path) ? null : ifReadable(() => lstatSync(place));
  const kind = stats?.isFile() ? 'file' : stats?.isDirectory() ? 'folder' : stats?.isSymbolicLink() ? 'link' : null;
  if (!stats || !kind) return null;

  const asked = scope.includes.wants(path, kind === 'folder');
  const isWanted = asked ?? (above.isWanted && (above.isInPackages || !isLeftOut(path)));
  if (!isWanted && !(kind === 'folder' && scope.includes.forcesAny)) return null;
  if (asked === undefined && isWanted && !above.isKnown) {
    above.unknown.files += 1;
    above.unknown.bytes += stats.size;
  }
  const { size: bytes, mode, mtimeMs } = stats;
  const isInPackages = above.isInPackages || (kind === 'folder' && holdsPackages(path, above.isOutermost));
  const stamp = stampOf(stats);
  const item: Item = { path, kind, mode, mtimeMs, stamp, files: 1, bytes, children: [], isWhole: true, isInPackages };
  if (kind !== 'folder') return item;

  const names = ifReadable(() => readdirSync(place, 'latin1'));
  if (!names) return null;
  const isKnown = above.isKnown || isKnownFolder(posix.basename(path), (name) => names.includes(name));
  // Installers clone some dependencies. Any other repository is another checkout, and a worktree leads to the user's.
  const isClone = (): boolean => isKnown && lstatSync(onDisk(scope.root, `${path}/.git`)).isDirectory();
  const isCheckout = !isInPackages && names.includes('.git') && !isClone();
  if (isCheckout && !asked) return null;

  const inherited = { isWanted, isKnown, isInPackages, unknown: above.unknown };
  for await (const name of paced(names)) {
    if (isTooMuch(above.unknown)) break;
    const child = await visit(scope, `${path}/${name}`, inherited);
    item.isWhole &&= Boolean(child?.isWhole);
    if (!child) continue;
    item.children.push(child);
    item.files += child.files;
    item.bytes += child.bytes;
  }
  return isWanted || item.children.length > 0 ? item : null;
}

/** Walks the ignored paths. Gives what comes along, largest first, and the paths that are left out for their size. */
export async function survey(scope: Scope, ignored: GitPath[]): Promise<{ items: Item[]; tooLarge: GitPath[] }> {
  // A virtual environment may ignore its own contents, and git then lists those one by one.
  const knownFolders = new Set(
    new Set(ignored.flatMap(foldersAbove)).values().filter((folder) => {
      const has = (name: string): boolean =>
        Boolean(ifReadable(() => lstatSync(onDisk(scope.root, `${folder}/${name}`))));
      return isKnownFolder(posix.basename(folder), has);
    }),
  );
  const walk = async (path: GitPath, isWanted: boolean) => {
    const above = foldersAbove(path);
    const unknown = { files: 0, bytes: 0 };
    const isKnown = above.some((folder) => knownFolders.has(folder));
    const isInPackages = holdsPackages(posix.dirname(path));
    const isAllowed = !above.some((folder) => scope.offLimits.has(folder));
    const item = isAllowed
      ? await visit(scope, path, { isOutermost: true, isWanted, isKnown, isInPackages, unknown })
      : null;
    return { path, item, unknown };
  };

  const walked: Awaited<ReturnType<typeof walk>>[] = [];
  for await (const path of paced(ignored)) walked.push(await walk(path, !scope.isOptIn));
  const share = ({ files, bytes }: Size): number => Math.max(files / MAX_UNKNOWN.files, bytes / MAX_UNKNOWN.bytes);

  let total: Size = { files: 0, bytes: 0 };
  const items: (Item | null)[] = [];
  const tooLarge: GitPath[] = [];
  for (const { path, item, unknown } of walked.sort((a, b) => share(a.unknown) - share(b.unknown))) {
    const sum = { files: total.files + unknown.files, bytes: total.bytes + unknown.bytes };
    if (isTooMuch(sum)) tooLarge.push(path);
    else total = sum;
    items.push(isTooMuch(sum) ? (await walk(path, false)).item : item);
  }
  return { items: items.filter((item) => item !== null).sort((a, b) => b.files - a.files), tooLarge };
}
