import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { ZswError } from '../contract/errors.ts';
import { SYSTEM_PATH } from './search-path.ts';

function makeLevels(path: string, mode: number | undefined): void {
  if (!existsSync(dirname(path))) makeLevels(dirname(path), mode);
  try {
    mkdirSync(path, { mode });
  } catch (error) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw error;
  }
}

/**
 * For a folder whose place the user or an agent chose. Node's `recursive` option never returns where a folder exists
 * but answers ENOENT to a new entry, as /proc does.
 */
export function makeFolder(path: string, mode?: number): void {
  try {
    makeLevels(path, mode);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOSPC' || code === 'EDQUOT') throw error;
    const remedy = 'Choose a place that you can write to.';
    throw new ZswError('write_failed', `The folder ${path} cannot be made: ${message}.`, remedy);
  }
}

/** Sorted. Empty for a file, and for a folder that is missing or out of reach. */
export function namesIn(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder).sort() : [];
  } catch {
    return [];
  }
}

/** Also one that holds read-only folders, as Go's module cache and an overlay's own files do. Links are never followed. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 2 });
  await remove().catch(async () => {
    await promisify(execFile)('chmod', ['-R', 'u+rwx', folder], { env: { PATH: SYSTEM_PATH } }).catch(() => {});
    await remove();
  });
}
