import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ZswError } from '../contract/errors.ts';

/** The real path of a directory that the user named. */
export function resolveDirectory(path: string): string {
  if (existsSync(path) && statSync(path).isDirectory()) return realpathSync.native(path);
  throw new ZswError('directory_not_found', `There is no directory at ${path}.`, 'Choose a directory that exists.');
}

/** The top of the checkout that holds `directory`, or null. Found without git, since every start asks. */
export function findRepository(directory: string): string | null {
  const dotGit = join(directory, '.git');
  // Like git, pass over a folder with no HEAD. Codex's sandbox leaves empty ones behind, even in /tmp.
  if (existsSync(join(dotGit, 'HEAD')) || (existsSync(dotGit) && statSync(dotGit).isFile())) return directory;
  const parent = dirname(directory);
  return parent === directory ? null : findRepository(parent);
}

export const projectOf = (directory: string): string => findRepository(directory) ?? directory;

/** The folders from the top of the project down to `directory`, where engines look for a project's settings. */
export const foldersDownTo = (directory: string, top = projectOf(directory)): string[] =>
  directory === top ? [top] : [...foldersDownTo(dirname(directory), top), directory];
