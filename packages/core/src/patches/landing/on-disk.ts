import { ZswError } from '../../contract/index.ts';
import type { Checkout } from '../../git/checkout.ts';
import { contentsOf } from '../../git/contents.ts';
import { filteredAmong, withFilesReread } from '../../git/conversions.ts';
import {
  blockerAbove,
  type Content,
  entriesIn,
  fileAt,
  filesAt,
  isSameContent,
  readContent,
  statAt,
} from '../../git/disk.ts';
import { addedBy, deletedBy, isRegular, MODES, pathsOf, type TreeChange } from '../../git/entries.ts';
import { inAnyCase, spellingTest } from '../../git/letter-case.ts';
import { paced } from '../../git/paced.ts';
import { displayPath, foldersAbove, type GitPath } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import { SavedMeanwhile } from '../../git/writing.ts';
import type { Surroundings } from '../../store/ledger.ts';
import { namePaths } from '../../system/name-paths.ts';
import type { Replacement } from './writer.ts';

/** Files that no snapshot holds, mostly ignored ones, which these changes would overwrite. */
export async function obstaclesTo(root: string, changes: TreeChange[], leaving: Set<GitPath>): Promise<GitPath[]> {
  const leavingInAnyCase = new Set([...leaving].map(inAnyCase));
  const isSpelledSo = spellingTest(root);
  const obstacles = new Set<GitPath>();
  for await (const path of paced(addedBy(changes))) {
    const blocker = blockerAbove(root, path);
    const stats = blocker ? null : statAt(root, path);
    if (blocker) obstacles.add(blocker);
    else if (stats?.isDirectory()) for (const file of await filesAt(root, path)) obstacles.add(file);
    // Where letter case is ignored, a file that is being renamed to another case is found under its new name.
    else if (stats && (!leavingInAnyCase.has(inAnyCase(path)) || isSpelledSo(path))) obstacles.add(path);
  }
  return [...obstacles.difference(leaving)];
}

export async function surroundingsOf(root: string, changes: TreeChange[]): Promise<Surroundings> {
  const surroundings: Surroundings = { folders: [], permissions: [] };
  for await (const folder of paced(new Set(addedBy(changes).flatMap(foldersAbove)))) {
    if (entriesIn(root, folder)?.length === 0) surroundings.folders.push(folder);
  }
  for await (const path of paced(deletedBy(changes))) {
    const stats = fileAt(root, path);
    if (stats?.isFile()) surroundings.permissions.push([path, stats.mode & 0o777]);
  }
  return surroundings;
}

/** A private file stays private: only the executable bits follow the patch. */
function withPermissions(content: Content, old: number | undefined): Content {
  if (old === undefined || content.mode === MODES.link) return content;
  const executable = content.mode === MODES.executable;
  if (executable === Boolean(old & 0o100)) return { ...content, permissions: old };
  return { ...content, permissions: executable ? old | ((old & 0o444) >> 2) : old & ~0o111 };
}

/** What to write to take a checkout from its snapshot `from` to the tree `to`. Checks the snapshot against the disk. */
export async function replacementsFor(
  repository: Repository,
  checkout: Checkout,
  { from, to }: { from: string; to: string },
  formerPermissions: Map<GitPath, number>,
  readUnfiltered: (changes: TreeChange[]) => Promise<Map<GitPath, Content>>,
): Promise<Replacement[]> {
  const changes = await repository.changes(from, to);
  const existing = changes.filter(({ before }) => before.mode !== MODES.absent);
  const unfiltered = await readUnfiltered(changes);
  const [contents, blobs, filtered] = await Promise.all([
    contentsOf(
      repository,
      checkout,
      to,
      changes.filter(({ path }) => !unfiltered.has(path)).map(({ path, after }) => [path, after]),
    ),
    repository.readBlobs(existing.map(({ before }) => before.id)),
    filteredAmong(checkout, repository.env, pathsOf(existing)),
  ]);

  const present = new Map<GitPath, Content>();
  const unexpected: string[] = [];
  for await (const [index, { path, before }] of paced(existing.entries())) {
    const content = await readContent(checkout.root, path);
    const expected = { bytes: blobs[index] as Buffer, mode: before.mode };
    if (!content) unexpected.push(displayPath(path));
    else if (filtered.has(path) || isSameContent(content, expected)) present.set(path, content);
    else throw new SavedMeanwhile(path);
  }
  if (unexpected.length > 0) {
    throw new ZswError(
      'unsupported_checkout',
      `Nothing was written, because these files are outside a sparse checkout, or are not as git last saw them: ${namePaths(unexpected)}.`,
      'Bring them in with `git sparse-checkout add`, or save them again. Then try again.',
    );
  }
  // Only its filter can tell whether such a file is still what the snapshot saw.
  const suspects = existing.filter(({ path, before }) => filtered.has(path) && isRegular(before));
  const reread = await withFilesReread(
    repository,
    checkout,
    from,
    new Map(suspects.map(({ path, before }) => [path, before])),
    [],
  );
  const [saved] = await repository.changes(from, reread);
  if (saved) throw new SavedMeanwhile(saved.path);
  return changes.map(({ path }) => {
    const [before = null, after] = [present.get(path), unfiltered.get(path) ?? contents.get(path)];
    const permissions = before?.permissions ?? formerPermissions.get(path);
    return { path, before, after: after ? withPermissions(after, permissions) : null };
  });
}
