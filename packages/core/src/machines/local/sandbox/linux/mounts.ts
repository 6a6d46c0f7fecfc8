import { dirname, join, relative } from 'node:path';
import { namesIn } from '../../../../system/folders.ts';
import { entryAt, isWithin } from '../../../../system/real-path.ts';

/** What a command finds at a path. Of two at the same path the later holds, and otherwise the deeper. */
export type Mount = { path: string } & (
  | { kind: 'read-only' | 'writable'; source: string }
  /** Writable, and has nothing of the machine's that a rule could be about. */
  | { kind: 'private'; source: string }
  /** Read-only, where something writable is around it. */
  | { kind: 'protected' }
  /** Empty, where it could be seen at all. */
  | { kind: 'hidden' }
  | { kind: 'link'; target: string }
  /** Empty, but for links to what is in `target`. */
  | { kind: 'redirected'; target: string }
);

export type Shown = Extract<Mount, { source: string }>;

/** For each redirected folder. Bubblewrap takes 9,000 arguments in all. */
const MAX_LINKS = 500;

const isShown = (mount: Mount | undefined): mount is Shown => mount !== undefined && 'source' in mount;

export const sourceOf = (around: Shown, path: string): string => join(around.source, relative(around.path, path));

/** The innermost of `mounts` that holds a path. They are in order of depth. */
export const mountAround = (mounts: Mount[], path: string): Mount | undefined =>
  mounts.findLast((mount) => isWithin(path, mount.path));

/** Puts mounts in order, and leaves out those that would change nothing. */
export function arrange(wanted: Mount[]): Mount[] {
  const mounts: Mount[] = [];
  for (const mount of wanted.toSorted((a, b) => a.path.length - b.path.length)) {
    const around = mountAround(mounts, mount.path);
    if (isShown(mount) || mount.kind === 'link') {
      mounts.push(mount);
    } else if (isShown(around) && around.kind !== 'private') {
      if (around.kind === 'writable') mounts.push(...pinned(around, mount.path));
      if (mount.kind !== 'protected') mounts.push(mount);
      else if (around.kind === 'writable')
        mounts.push({ kind: 'read-only', path: mount.path, source: sourceOf(around, mount.path) });
    }
  }
  return mounts;
}

/** A mount cannot be renamed, but a folder above it can, and another could then take its place. */
function pinned(around: Shown, path: string): Shown[] {
  const above = dirname(path);
  if (above.length <= around.path.length) return [];
  return [...pinned(around, above), { kind: 'writable', path: above, source: sourceOf(around, above) }];
}

/** Bubblewrap's arguments for arranged mounts. `emptyFile` takes the place of a hidden file. */
export function mountArguments(mounts: Mount[], emptyFile: string): string[] {
  const emptied: string[] = [];
  const args = mounts.flatMap((mount) => {
    const { path } = mount;
    if (isShown(mount)) return [mount.kind === 'read-only' ? '--ro-bind' : '--bind', mount.source, path];
    if (mount.kind === 'link') return ['--symlink', mount.target, path];
    if (!entryAt(path)?.isDirectory()) return ['--ro-bind', emptyFile, path];
    emptied.push(path);
    if (mount.kind !== 'redirected') return ['--tmpfs', path];
    const isFree = (name: string) => !mounts.some((other) => isWithin(other.path, join(path, name)));
    const links = namesIn(mount.target).slice(0, MAX_LINKS).filter(isFree);
    return ['--tmpfs', path, ...links.flatMap((name) => ['--symlink', join(mount.target, name), join(path, name)])];
  });
  const isStillEmptied = (path: string) => !isShown(mountAround(mounts, path));
  return [...args, ...emptied.filter(isStillEmptied).flatMap((path) => ['--remount-ro', path])];
}
