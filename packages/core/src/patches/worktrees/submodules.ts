import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../../contract/index.ts';
import { type Checkout, gitIn, headOf, locateCheckout } from '../../git/checkout.ts';
import { displayPath, type GitPath, splitFields } from '../../git/paths.ts';
import { git } from '../../system/git.ts';

export interface Submodule {
  path: GitPath;
  checkout: Checkout;
  commit: string;
}

async function submodulesOf(checkout: Checkout, env: Environment): Promise<GitPath[]> {
  const entries = splitFields((await gitIn(checkout, env, ['ls-files', '-z', '--stage'])).stdout);
  return entries.filter((entry) => entry.startsWith('160000')).map((entry) => entry.slice(entry.indexOf('\t') + 1));
}

/**
 * Checks out each submodule that the user has, at the commit that theirs is on, from their copy and with no network.
 * The git folders go in `gitFolder`, out of the agent's reach, because zsw later runs git with their settings.
 */
export async function populateSubmodules(
  source: string,
  worktree: Checkout,
  gitFolder: string,
  env: Environment,
): Promise<Submodule[]> {
  await rm(gitFolder, { recursive: true, force: true });
  await mkdir(gitFolder, { recursive: true });
  const populated: Submodule[] = [];
  const pending = await submodulesOf(worktree, env);
  for (const path of pending) {
    const from = join(source, displayPath(path));
    const head = existsSync(join(from, '.git')) && (await headOf(await locateCheckout(from, env), env));
    if (!head) continue;
    const gitDir = join(gitFolder, String(populated.length));
    const checkout = { root: join(worktree.root, displayPath(path)), gitDir, commonDir: gitDir };
    await git(['clone', '--quiet', '--shared', '--no-checkout', '--separate-git-dir', gitDir, from, checkout.root], {
      cwd: gitFolder,
      env,
    });
    await gitIn(checkout, env, ['checkout', '--quiet', '--force', '--detach', head.commit]);
    populated.push({ path, checkout, commit: head.commit });
    pending.push(...(await submodulesOf(checkout, env)).map((inner) => `${path}/${inner}`));
  }
  return populated;
}

export async function hasChanged({ checkout, commit }: Submodule, env: Environment): Promise<boolean> {
  if (!existsSync(checkout.root)) return false;
  const status = ['status', '--porcelain', '--untracked-files=normal', '--ignore-submodules=all'];
  const [{ text }, head] = await Promise.all([gitIn(checkout, env, status), headOf(checkout, env)]);
  return text !== '' || head?.commit !== commit;
}
