import { chmodSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ownStatAt } from '../../git/disk.ts';
import { paced, those } from '../../git/paced.ts';
import { type GitPath, onDisk } from '../../git/paths.ts';

/**
 * Removes what git's reset and clean pass over: sockets, pipes, a `.git` in a tracked folder, changed permissions and
 * hard links. True if a file went that git must now check out again.
 * Every file in the top and the tracked `folders` is looked at: git compares times in whole seconds, and so misses a
 * `chmod` soon after a checkout.
 */
export async function removeResidue(root: string, folders: GitPath[]): Promise<boolean> {
  // The pool has just written this file, so it shows what the umask allows.
  const plain = lstatSync(join(root, '.git')).mode & 0o777;
  const executable = plain | ((plain & 0o444) >> 2);
  const isAltered = ({ nlink, mode }: Stats): boolean => nlink > 1 || ![plain, executable].includes(mode & 0o777);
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
  const altered = await those(found, (path) => isAltered(lstatSync(onDisk(root, path))));
  for (const path of altered) await rm(onDisk(root, path), { force: true });
  return altered.length > 0;
}
