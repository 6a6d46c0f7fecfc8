import { chmodSync, lstatSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ownStatAt } from '../git/disk.ts';
import { paced, those } from '../git/paced.ts';
import { type GitPath, onDisk } from '../git/paths.ts';

/** Where a run may have left something. */
interface Suspects {
  /** Tracked folders. The top is always looked at. */
  folders: GitPath[];
  /** Without them, every file in those folders. */
  files?: GitPath[];
}

/**
 * Removes what git's reset and clean pass over: sockets, pipes, a `.git` in a tracked folder, changed permissions and
 * hard links. True if a file went that git must now check out again.
 */
export async function removeResidue(root: string, { folders, files }: Suspects): Promise<boolean> {
  // The pool has just written this file, so it shows what the umask allows.
  const plain = lstatSync(join(root, '.git')).mode & 0o777;
  const executable = plain | ((plain & 0o444) >> 2);
  const found: GitPath[] = [];
  for await (const folder of paced(['.', ...folders])) {
    const stats = ownStatAt(root, folder);
    if (!stats?.isDirectory()) continue;
    if ((stats.mode & 0o777) !== executable) chmodSync(onDisk(root, folder), executable);
    for (const entry of readdirSync(onDisk(root, folder), { encoding: 'buffer', withFileTypes: true })) {
      const path = `${folder}/${entry.name.toString('latin1')}`;
      if (path === './.git') continue;
      if (path.endsWith('/.git') || entry.isSocket() || entry.isFIFO())
        await rm(onDisk(root, path), { recursive: true });
      else if (entry.isFile()) found.push(path);
    }
  }
  const altered = await those(files ?? found, (path) => {
    const stats = files ? ownStatAt(root, path) : lstatSync(onDisk(root, path));
    return stats?.isFile() && (stats.nlink > 1 || ![plain, executable].includes(stats.mode & 0o777));
  });
  for (const path of altered) await rm(onDisk(root, path));
  return altered.length > 0;
}
