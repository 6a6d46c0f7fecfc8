import { type Environment, ZswError } from '../../../contract/index.ts';
import type { Launch } from '../../../system/node.ts';
import { findOnPath } from '../../../system/search-path.ts';
import type { Plugin } from '../../engine.ts';

const VARIABLE = /\$\{(\w+)\}/g;

export const variablesNeededBy = ({ env }: Pick<Plugin, 'env'>): string[] =>
  Object.values(env).flatMap((value) => [...value.matchAll(VARIABLE)].map(([, name]) => name as string));

/** A plugin's program and its own variables. `${NAME}` is read only now, so that no key is stored with the run. */
export function pluginLaunch({ name, command, args, env: written }: Plugin, env: Environment, cwd: string): Launch {
  const refuse = (cause: string, remedy: string): never => {
    throw new ZswError('plugin_failed', `The plugin ${name} ${cause}.`, remedy);
  };
  if (name === 'zsw' || !/^(?=.{1,40}$)[a-z\d]+([-_][a-z\d]+)*$/.test(name)) {
    refuse('cannot have that name', 'Use up to 40 lower-case letters, digits and hyphens, other than "zsw".');
  }
  const fill = (_text: string, variable: string): string =>
    env[variable] ?? refuse(`needs the variable ${variable}`, 'Set it where you start zsw, then resume the run.');
  const file = command.includes('/') ? command : findOnPath(command, env, cwd);
  const own = Object.entries(written).map(([key, value]) => [key, value.replace(VARIABLE, fill)]);
  return {
    file: file ?? refuse(`needs ${command}, which is not on PATH`, 'Install it, then resume the run.'),
    args,
    env: Object.fromEntries(own),
  };
}
