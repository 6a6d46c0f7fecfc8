// A read-only mount does not stop a connection to a Unix socket. But the kernel finds a socket by its inode, and an
// overlay has inodes of its own. So commands see the machine through overlays, and their own folders as they are.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { entryAt, isWithin, realPath } from '../../../../system/real-path.ts';

/** Those that the sandbox replaces, and those of installed software, where sockets are rare and speed counts. */
const WITHOUT_OVERLAY = new Set([
  ...['/proc', '/sys', '/dev', '/run', '/lost+found'],
  ...['/usr', '/etc', '/bin', '/sbin', '/lib', '/lib64', '/boot', '/snap', '/nix/store'],
]);
/** Where some systems mount removable disks. */
export const DISKS_IN_RUN = '/run/media';
/** Looking into one of these could mount it, or wait for a server. */
const SLOW_FILE_SYSTEM = /^(autofs|fuse|nfs|cifs|smb|9p|ceph)/;

function mountTable(): { path: string; type: string }[] {
  const unescaped = (path: string) =>
    path.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));
  const lines = readFileSync('/proc/self/mounts', 'utf8').matchAll(/^\S+ (\S+) (\S+)/gm);
  return Array.from(lines, ([, path = '', type = '']) => ({ path: unescaped(path), type }));
}

function foldersIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
  } catch {
    // What we may not list, a run may not either.
    return [];
  }
}

/** The largest folders that an overlay can show. The kernel refuses one that has a mount below it. */
export function foldersToOverlay(): string[] {
  const mounts = mountTable();
  const cover = (folder: string): string[] => {
    if (WITHOUT_OVERLAY.has(folder) || mounts.some(({ path, type }) => path === folder && SLOW_FILE_SYSTEM.test(type)))
      return [];
    const hasMountBelow = mounts.some(({ path }) => path !== folder && isWithin(path, folder));
    return hasMountBelow ? foldersIn(folder).flatMap(cover) : [folder];
  };
  return [...foldersIn('/'), ...foldersIn(DISKS_IN_RUN)].flatMap(cover);
}

/**
 * The sockets of programs outside any sandbox, for where no overlay hides them. The kernel lists each as it was named,
 * so a relative path is tried from `cwd`.
 */
export function listeningSockets(cwd: string): string[] {
  const named = readFileSync('/proc/net/unix', 'utf8').matchAll(/^[\da-f]+: (?:\S+ +){6}([^@\n].*)$/gm);
  const paths = new Set(Array.from(named, ([, path = '']) => path));
  return [...paths].map((path) => realPath(path, cwd)).filter((path) => entryAt(path)?.isSocket());
}
