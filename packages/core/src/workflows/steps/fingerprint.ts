import { createHash, hash } from 'node:crypto';
import { lstat, opendir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../../contract/index.ts';
import type { Checkout } from '../../git/checkout.ts';
import { displayPath, type GitPath, onDisk, toGitPath } from '../../git/paths.ts';
import { statusOf } from '../../git/status.ts';
import { readTextIfPresent } from '../../system/files.ts';
import { isWithin } from '../../system/real-path.ts';

/** Of files that git cannot vouch for. With more, the state is unknown and nothing is reused. */
const MAX_FILES = 2000;
/** A larger file is known by its size and time. */
const MAX_READ_BYTES = 256 * 1024;
const UNWALKED = ['.git', 'node_modules'];

async function digestOf(root: string, head: string, paths: GitPath[], leftOut: string): Promise<string | null> {
  const lines: string[] = [];
  // The list grows as folders are opened.
  for (const path of paths) {
    const name = displayPath(path);
    if (isWithin(join(root, name), join(root, leftOut))) continue;
    const file = onDisk(root, path);
    const stats = await lstat(file).catch(() => null);
    if (stats?.isDirectory()) {
      for await (const entry of await opendir(file, { encoding: 'latin1' })) {
        if (!UNWALKED.includes(entry.name)) paths.push(join(path, entry.name));
      }
    } else {
      const isSmall = stats?.isFile() && stats.size <= MAX_READ_BYTES;
      const content = isSmall ? hash('sha1', await readFile(file)) : stats?.mtimeMs;
      lines.push(`${name}\0${stats?.mode} ${stats?.size} ${content}`);
    }
    if (paths.length > MAX_FILES) return null;
  }
  return createHash('sha256').update(head).update(lines.sort().join('\0')).digest('base64url');
}

/** Of every file but those at or under the relative path `leftOut`. Null if there are too many. */
export const fingerprintOfFolder = (folder: string, leftOut: string): Promise<string | null> =>
  digestOf(folder, '', ['.'], leftOut);

/** Reads only the paths that may differ from the commit. Submodules always may, since git is not let into them. */
export async function fingerprintOfCheckout(
  checkout: Checkout,
  leftOut: string,
  env: Environment,
): Promise<string | null> {
  const { head, paths } = await statusOf(checkout, env);
  const submodules = (readTextIfPresent(join(checkout.root, '.gitmodules')) ?? '').matchAll(/^\s*path\s*=\s*(.+)/gm);
  return digestOf(checkout.root, head, [...paths, ...submodules.map(([, path = '']) => toGitPath(path))], leftOut);
}
