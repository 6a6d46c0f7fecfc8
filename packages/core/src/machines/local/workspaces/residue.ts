import { chmodSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ownStatAt, statAt } from '../../../git/disk.ts';
import { paced, those } from '../../../git/paced.ts';
import { type GitPath, onDisk } from '../../../git/paths.ts';

/**
 * Removes what git's reset and clean pass over: sockets, pipes, a `.git` in a tracked folder, changed permissions and
 * hard links. True if a file went that git must now check out again.
 * Git resets a file whose permissions have changed, unless that was in the second that it was written. So only the
 * `suspects` are looked at for that or, without them, every file in the tracked `folders`.
 */
export async function removeResidue(root: string, folders: GitPath[], suspects: GitPath[] | null): Promise<boolean> {
  // This file has just been written, so it shows what the umask allows.
  const plain = lstatSync(join(root, '.git')).mode & 0o777;
  const executable = plain | ((plain & 0o444) >> 2);
  const isAltered = (stats: Stats | null): unknown =>
    stats?.isFile() && (stats.nlink > 1 || ![plain, executable].includes(stats.mode & 0o777));
  const found: GitPath[] = [];
  for await (const folder of paced(['.', ...folders])) {
    const stats = ownStatAt(root, folder);
    if (!stats?.isDirectory()) continue;
    if ((stats.mode & 0o777) !== executable) chmodSync(onDisk(root, folder), executable);
    for (const entry of readdirSync(onDisk(root, folder), { encoding: 'latin1', withFileTypes: true })) {
      const path = `${folder}/${entry.name}`;
      if (path === './.git') continue;
      if (entry.name === '.git' || entry.isSocket() || entry.isFIFO())
        await rm(onDisk(root, path), { recursive: true });
      else if (!suspects && entry.isFile()) found.push(path);
    }
  }
  const altered = await those(suspects ?? found, (path) => isAltered((suspects ? ownStatAt : statAt)(root, path)));
  for (const path of altered) await rm(onDisk(root, path), { force: true });
  return altered.length > 0;
}
