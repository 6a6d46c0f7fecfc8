import { execFile } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { promisify } from 'node:util';
import { removeFolder } from '../../../system/folders.ts';
import { SYSTEM_PATH } from '../../../system/search-path.ts';
import type { Overlay } from '../../../system/workspace.ts';

const COPY = ['cp', '-RPT', '--preserve=mode,timestamps', '--reflink=auto', '--remove-destination'];

/** False once it has become a real copy. */
export const isOverlaid = ({ upper }: Overlay): boolean => existsSync(upper);

/**
 * Puts a real copy in an overlay's place, from `layers`, the lowest first. `enter` leads to where they can be read.
 * Once the mount point is replaced, the kernel takes the overlay from commands that are still running.
 */
export async function replaceOverlay(
  { path, upper, work }: Overlay,
  layers: string[],
  enter: string[] = [],
): Promise<void> {
  const draft = `${upper}.copy`;
  await removeFolder(draft);
  for (const layer of [...layers, path].filter((each) => each !== path || existsSync(path))) {
    const [file = '', ...args] = [...enter, ...COPY, layer, draft];
    await promisify(execFile)(file, args, { env: { PATH: SYSTEM_PATH } });
  }
  await removeFolder(path);
  renameSync(draft, path);
  renameSync(upper, draft);
  await Promise.all([draft, work].map(removeFolder));
}
