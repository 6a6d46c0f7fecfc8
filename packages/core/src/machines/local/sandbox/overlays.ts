import { execFile } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { removeFolder } from '../../../system/folders.ts';
import { realPath } from '../../../system/real-path.ts';
import { SYSTEM_PATH } from '../../../system/search-path.ts';
import type { Overlay } from '../../../system/workspace.ts';

const COPY = ['cp', '-RPT', '--preserve=mode,timestamps', '--reflink=auto', '--remove-destination'];

/** False once it has become a real copy. */
export const isOverlaid = ({ upper }: Overlay): boolean => existsSync(upper);

/**
 * Puts a real copy in an overlay's place, from `layers`, the lowest first. `enter` leads to where they can be read.
 * Once the mount point is gone, the kernel takes the overlay from commands that are still running.
 */
export async function replaceOverlay(
  { path, upper, work }: Overlay,
  layers: string[],
  enter: string[] = [],
): Promise<void> {
  const [draft, trash] = [`${upper}.copy`, `${upper}.old`];
  await removeFolder(draft);
  for (const layer of layers) {
    const [file = '', ...args] = [...enter, ...COPY, layer, draft];
    await promisify(execFile)(file, args, { env: { PATH: SYSTEM_PATH } });
  }
  // A command may have removed the mount point, or put a link on the way to it, which could lead to the user's own folder.
  if (realPath(path) === path && existsSync(path)) {
    renameSync(path, trash);
    renameSync(draft, path);
  }
  renameSync(upper, `${upper}.written`);
  await Promise.all([draft, trash, `${upper}.written`, work].map(removeFolder));
}

/** Whether a command may remove or rename the overlay at this path from the top, which the kernel would refuse. */
export function mayRemove(command: string, folder: string): boolean {
  if (/\bclean\b|\b(venv|virtualenv) /.test(command)) return true;
  const names = command.split(/[\s;&|'"]+/).map((word) => basename(word));
  return /\b(rm|mv|rimraf)\b/.test(command) && folder.split('/').some((name) => names.includes(name));
}
