import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import { dirname, isAbsolute, join, parse, sep } from 'node:path';

/** Linux gives up on a path after this many links, so nothing can be opened beyond them. */
const MAX_LINKS = 40;

/** Where the links depend on which process follows them, and other processes' secrets show. */
export const PROCESS_FOLDER = /^\/(proc\/(\d+|self|thread-self)|dev\/fd)(\/|$)/;

/** Undefined for whatever cannot be reached, such as a path below a file. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/**
 * Where opening `path` would land. Unlike `realpath` it follows dangling links and takes files that do not exist yet.
 * It stops at a {@link PROCESS_FOLDER}. A relative path starts at `from`, which must be real already.
 */
export function realPath(path: string, from = ''): string {
  let current = from;
  const ahead: string[] = [];
  const turnInto = (target: string) => {
    const { root } = parse(target);
    if (isAbsolute(target)) current = root;
    ahead.push(...target.slice(root.length).split(sep).reverse());
  };
  turnInto(path);
  let links = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    current = join(current, name);
    if (PROCESS_FOLDER.test(current)) break;
    if (!entryAt(current)?.isSymbolicLink() || ++links > MAX_LINKS) continue;
    const target = readlinkSync(current);
    current = dirname(current);
    turnInto(target);
  }
  return current;
}

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** For rules that forbid: on macOS, `.SSH` opens `.ssh`. */
export const mayBeWithin = (path: string, folder: string): boolean => isWithin(fold(path), fold(folder));

export const fold = (path: string): string => path.normalize().toLowerCase();
