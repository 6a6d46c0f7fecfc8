import { lutimesSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { paced } from '../../../../git/paced.ts';
import { displayPath, folderOf, isUnicode, onDisk } from '../../../../git/paths.ts';
import type { Overlay } from '../../../../system/workspace.ts';
import type { Item } from './item.ts';
import { isBuildRecord } from './kinds.ts';
import { type Writing, writeItem } from './write.ts';

/** A smaller folder is copied in about the time that a command takes to start. */
const LARGE = { files: 2000, bytes: 100 * 1024 ** 2 };

/**
 * The outermost large folders of packages. Never build output: an overlay shows the user's folder as it is at each
 * moment, so a build of theirs would look newer than the agent's edits, and be taken for the build of those.
 */
export function worthAnOverlay(items: Item[]): Item[] {
  return items
    .filter((item) => item.kind === 'folder' && item.isAtLeast(LARGE))
    .flatMap((item) => (item.isInPackages ? item : worthAnOverlay(item.children)))
    .filter(({ isWhole, path }) => isWhole && isUnicode(path));
}

/** Makes an overlay's folders in `folder`. The `own` items that lie in it are written beforehand, and hide the user's. */
export async function makeOverlay(
  root: string,
  folder: string,
  item: Item,
  own: Item[],
  writing: Writing,
): Promise<Overlay> {
  const name = displayPath(item.path);
  const [uppers, work] = [join(folder, 'upper'), join(folder, 'work')];
  const upper = join(uppers, name);
  for (const each of [upper, work]) mkdirSync(each, { recursive: true });
  for await (const file of paced(own.filter(({ path }) => path.startsWith(`${item.path}/`)))) {
    mkdirSync(onDisk(uppers, folderOf(file.path)), { recursive: true });
    const isWritten = await writeItem(uppers, file, writing);
    // Older than any source, it makes its build look at them.
    if (isWritten && isBuildRecord(file.path)) lutimesSync(onDisk(uppers, file.path), 1, 1);
  }
  return { path: join(root, name), lower: join(writing.source, name), upper, work };
}
