// Under core.ignoreCase, git takes `case.txt` for a tracked `Case.txt` and does not list it as new. Where the file
// system ignores case too, a rename goes unseen. Where it does not, git sees a deletion and nothing else.
import { readdirSync } from 'node:fs';
import { statAt } from './disk.ts';
import { those } from './paced.ts';
import { displayPath, folderOf, foldersAbove, type GitPath, onDisk } from './paths.ts';

export interface Respellings {
  /** Names on disk that git takes for tracked ones. */
  added: GitPath[];
  /** Those of the tracked ones that are not on disk. */
  removed: GitPath[];
}

export const inAnyCase = (path: GitPath): string => displayPath(path).toLowerCase();

/** Some file systems list a name decomposed, however it was written. */
const composed = (path: GitPath): string => displayPath(path).normalize();

/** Gives a test of whether a path is on disk in exactly its letter case. It lists each folder once. */
export function spellingTest(root: string): (path: GitPath) => boolean {
  const listings = new Map<GitPath, Set<string>>();
  const isListed = (path: GitPath): boolean => {
    const folder = folderOf(path);
    const names = listings.get(folder) ?? new Set(readdirSync(onDisk(root, folder), 'latin1').map(composed));
    listings.set(folder, names);
    return names.has(composed(path.slice(folder.length)));
  };
  return (path) => statAt(root, path) !== null && [...foldersAbove(path), path].every(isListed);
}

/** `unlisted` are the files that git lists as new only if it heeds case. Some are merely ignored in another case. */
export async function respellingsAmong(root: string, unlisted: GitPath[], tracked: GitPath[]): Promise<Respellings> {
  const names = new Set(unlisted.map(inAnyCase));
  const twins = await those(tracked, (path) => names.has(inAnyCase(path)));
  const twinNames = new Set(twins.map(inAnyCase));
  const isOnDisk = spellingTest(root);
  return {
    added: unlisted.filter((path) => twinNames.has(inAnyCase(path))),
    removed: await those(twins, (path) => !isOnDisk(path)),
  };
}
