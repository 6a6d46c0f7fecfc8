import { realpathSync } from 'node:fs';
import { isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import { call } from '../host.ts';
import { usageError } from './command.ts';
import { repeated } from './values.ts';

export const pathOption = () =>
  new Option('--path <path>', 'only this file or folder; repeat it for several').argParser(repeated);

/** As git reads a path: from the current directory. Outside the project, it is read from the project's top. */
function fromTop(project: string, path: string): string {
  const inProject = relative(project, resolve(realpathSync('.'), path));
  const isOutside = isAbsolute(inProject) || inProject.split(sep)[0] === '..';
  return posix.normalize((isOutside ? path : inProject).replaceAll(sep, '/'));
}

export async function pathsOf(id: string, paths: string[], command: string): Promise<string[]> {
  // An unset variable would otherwise choose the whole directory.
  if (paths.includes('')) throw usageError('--path is empty', command);
  const { project } = await call('runs.get', { id });
  return paths.map((path) => fromTop(project, path));
}
