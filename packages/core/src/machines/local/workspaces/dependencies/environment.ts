import { delimiter } from 'node:path';
import type { Environment } from '../../../../contract/index.ts';
import { homeOf } from '../../../../system/home.ts';
import { editableFolders, environmentKeptFor } from './python.ts';
import { type Places, Relocation } from './relocation.ts';

/** These name what does not come along: zsw's own files, sockets, and the user's programs. */
const STAYS = /^(ZSW_\w+|HOME|SHELL|TMPDIR|XDG_\w+|\w+_SOCK)$/;

/** The environment for a command in a workspace: whatever named the checkout names the workspace. It only reads. */
export function relocateEnv(env: Environment, workspace: Places): Environment {
  const relocation = new Relocation(workspace);
  const moved = (text: string): string => relocation.inText(text);
  const namesCheckout = (path: string): boolean => moved(path) !== path;
  // A repository of dotfiles holds all that the user has installed, and none of that comes along.
  if (namesCheckout(homeOf(env))) return env.PWD ? { ...env, PWD: moved(env.PWD) } : env;

  const relocated = Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, STAYS.test(name) ? value : moved(value)]),
  );
  const kept = relocated.VIRTUAL_ENV ? undefined : environmentKeptFor(workspace.project.root, env);
  if (kept) relocated.VIRTUAL_ENV = kept;

  // Python looks here before it reads an environment's .pth files or asks its finders.
  const editable = editableFolders(relocated, workspace.root).filter(namesCheckout);
  const path = [...(relocated.PYTHONPATH?.split(delimiter) ?? []), ...editable.map(moved)];
  if (editable.length > 0) relocated.PYTHONPATH = [...new Set(path)].join(delimiter);
  return relocated;
}
