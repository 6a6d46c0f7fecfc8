import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative, sep } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { projectOf } from './project.ts';
import { entryAt, isWithin, realPath } from './real-path.ts';

/** Where the system's own tools are. The last is NixOS's. */
export const SYSTEM_PATH = '/usr/bin:/bin:/run/current-system/sw/bin';

const isBelow = (path: string, folder: string): boolean => relative(folder, path).split(sep)[0] !== '..';

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * PATH without the folders that a repository or its agents can fill: `npm run` and direnv put a project's own first.
 * A run in the home folder is the exception, because the user's programs are installed there.
 */
export function pathOutsideProject(env: Environment, cwd?: string): string {
  const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);
  const projects = [cwd, env.PWD]
    .flatMap((directory) => (directory ? projectOf(real(directory)) : []))
    .filter((project) => !isBelow(real(env.HOME ?? sep), project));
  return (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.endsWith(join('node_modules', '.bin')))
    .filter((folder) => !projects.some((project) => isBelow(real(folder), project)))
    .join(delimiter);
}

export const findOnPath = (name: string, env: Environment, cwd?: string): string | null =>
  pathOutsideProject(env, cwd)
    .split(delimiter)
    .flatMap((folder) => (folder ? join(folder, name) : []))
    .find(isProgram) ?? null;

/** Looks along PATH, but never in `writable`: `npm run` puts a project's own folder first, where an agent can write. */
export function findProgram(name: string, env: Environment, writable: string[]): string | undefined {
  return (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && entryAt(join(folder, name)))
    .map((folder) => join(realPath(folder), name))
    .find((program) => !writable.some((folder) => isWithin(program, folder) || isWithin(realPath(program), folder)));
}
