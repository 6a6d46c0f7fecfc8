import { readFile } from 'node:fs/promises';
import { type Checkout, gitIn } from './checkout.ts';
import { filteredAmong } from './conversions.ts';
import type { Content } from './disk.ts';
import { isRegular, MODES, type TreeEntry } from './entries.ts';
import { type GitPath, joinFields, onDisk } from './paths.ts';
import type { Repository } from './repository.ts';

/** Runs the user's filters, such as LFS's, on those of the files that have one. */
function smudge(
  repository: Repository,
  checkout: Checkout,
  tree: string,
  paths: GitPath[],
): Promise<Map<GitPath, Buffer>> {
  return repository.withIndex(async (variables) => {
    // Git prefers attributes on disk to those in the index, so it must not see ones that are about to be replaced.
    const changesAttributes = paths.some((path) => path.endsWith('.gitattributes'));
    const place = changesAttributes ? { ...checkout, root: repository.scratch } : checkout;
    await repository.git(['read-tree', tree], { variables });
    const filtered = [...(await filteredAmong(place, repository.env, paths, variables))];
    const smudged = new Map<GitPath, Buffer>();
    if (filtered.length === 0) return smudged;
    return repository.withFolder(async (folder) => {
      await gitIn(place, repository.env, ['checkout-index', `--prefix=${folder}/`, '-z', '--stdin'], {
        variables,
        input: joinFields(filtered),
      });
      for (const path of filtered) smudged.set(path, await readFile(onDisk(folder, path)));
      return smudged;
    });
  });
}

/** What these entries of a tree are when they are on disk in the checkout. Absent ones are left out. */
export async function contentsOf(
  repository: Repository,
  checkout: Checkout,
  tree: string,
  entries: [GitPath, TreeEntry][],
): Promise<Map<GitPath, Content>> {
  const present = entries.filter(([, entry]) => isRegular(entry) || entry.mode === MODES.link);
  const regular = present.filter(([, entry]) => isRegular(entry)).map(([path]) => path);
  const [blobs, smudged] = await Promise.all([
    repository.readBlobs(present.map(([, { id }]) => id)),
    smudge(repository, checkout, tree, regular),
  ]);
  return new Map(
    present.map(([path, { mode }], index) => [path, { mode, bytes: smudged.get(path) ?? (blobs[index] as Buffer) }]),
  );
}
