import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../../../contract/index.ts';
import { type Checkout, gitIn, headOf, locateCheckout } from '../../../git/checkout.ts';
import { displayPath, type GitPath, splitFields } from '../../../git/paths.ts';
import { git } from '../../../system/git.ts';
import type { Workspace } from '../../../system/workspace.ts';

export interface Submodule {
  path: GitPath;
  checkout: Checkout;
  commit: string;
}

async function submodulesOf(checkout: Checkout, env: Environment): Promise<[path: GitPath, commit: string][]> {
  const entries = splitFields((await gitIn(checkout, env, ['ls-files', '-z', '--stage'])).stdout);
  return entries
    .filter((entry) => entry.startsWith('160000'))
    .map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.split(' ')[1] ?? '']);
}

/** Out of the agent's reach, because zsw later runs git with their settings. */
export const submoduleFolderOf = ({ folder }: Workspace): string => join(folder, 'submodules');

/**
 * Checks out each submodule that the user has, from their copy and with no network. It is at the commit that theirs
 * is on or, if `asRecorded`, at the one that the workspace's index names.
 */
export async function populateSubmodules(
  workspace: Workspace,
  asRecorded: boolean,
  env: Environment,
): Promise<Submodule[]> {
  const { project } = workspace;
  const gitFolder = submoduleFolderOf(workspace);
  await rm(gitFolder, { recursive: true, force: true });
  await mkdir(gitFolder, { recursive: true });
  const populated: Submodule[] = [];
  const pending = await submodulesOf(workspace, env);
  for (const [path, recorded] of pending) {
    const from = join(project.root, displayPath(path));
    const theirs = existsSync(join(from, '.git')) && (await locateCheckout(from, env));
    const head = theirs && (await headOf(theirs, env, asRecorded ? recorded : 'HEAD'));
    if (!head) continue;
    const gitDir = join(gitFolder, String(populated.length));
    const checkout = { root: join(workspace.root, displayPath(path)), gitDir, commonDir: gitDir };
    // Of the user's checkout, the sandbox shows only its git folder.
    const sharing = theirs.commonDir.startsWith(`${project.commonDir}/`) ? ['--shared'] : [];
    const clone = ['clone', '--quiet', ...sharing, '--no-checkout', '--separate-git-dir', gitDir, from, checkout.root];
    await git(clone, { cwd: gitFolder, env });
    await gitIn(checkout, env, ['checkout', '--quiet', '--force', '--detach', head.commit]);
    populated.push({ path, checkout, commit: head.commit });
    for (const [inner, commit] of await submodulesOf(checkout, env)) pending.push([`${path}/${inner}`, commit]);
  }
  return populated;
}

export async function hasChanged({ checkout, commit }: Submodule, env: Environment): Promise<boolean> {
  if (!existsSync(checkout.root)) return false;
  const status = ['status', '--porcelain', '--untracked-files=normal', '--ignore-submodules=all'];
  const [{ text }, head] = await Promise.all([gitIn(checkout, env, status), headOf(checkout, env)]);
  return text !== '' || head?.commit !== commit;
}
