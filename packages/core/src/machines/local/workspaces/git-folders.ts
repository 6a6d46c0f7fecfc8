// A workspace has two git folders. The agent may write all of `gitDir`, which is a whole repository by itself.
// Its `commondir` file sends git to the trusted folder for config, hooks and info, and that links back for the rest,
// as git's own contrib/workdir/git-new-workdir does. A sandbox that masks the file gives the agent its own config.
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../../../contract/index.ts';
import type { Checkout } from '../../../git/checkout.ts';
import type { Repository } from '../../../git/repository.ts';
import { SharedReads } from '../../../system/turns.ts';
import type { Workspace } from '../../../system/workspace.ts';
import { type OwnRefs, type Refs, readUserRefs, writeRefs } from './refs.ts';
import { agentConfig, counterpartOf, readSettings, type Settings, trustedConfig, wordsOfCommands } from './settings.ts';

/** What git keeps in a common folder, and obeys no program in. */
const LINKED = ['objects', 'refs', 'logs', 'packed-refs', 'shallow', 'rr-cache'];
const GITS_OWN = new Set([
  ...LINKED,
  'worktrees',
  'config',
  'hooks',
  'info',
  'index',
  'modules',
  'lfs',
  'commondir',
  'gitdir',
]);
const FOLDERS = ['objects/info', 'objects/pack', 'refs/heads', 'refs/tags', 'logs', 'hooks', 'info'];

const projectReads = new SharedReads<[Settings, Refs]>();

/** A workspace of which nothing is on disk yet. */
export const workspaceAt = (root: string, folder: string, project: Checkout, source: string): Workspace => ({
  root,
  // Through `commondir`, git must find it among the worktrees, or `git branch -m` would leave its HEAD behind.
  gitDir: join(folder, 'trusted/worktrees/git'),
  commonDir: join(folder, 'trusted'),
  folder,
  project,
  source,
  overlays: [],
  protectedInGitDir: [],
});

/** Makes `root` the working directory of `gitDir`, whatever was in the place of its `.git`. */
export function linkToGitFolder({ root, gitDir }: Checkout): void {
  rmSync(join(root, '.git'), { recursive: true, force: true });
  writeFileSync(join(root, '.git'), `gitdir: ${gitDir}\n`);
}

/** Nothing stays of what the last run could write. */
async function clear({ gitDir, commonDir }: Workspace): Promise<void> {
  await rm(commonDir, { recursive: true, force: true });
  for (const name of FOLDERS) mkdirSync(join(gitDir, name), { recursive: true });
  mkdirSync(join(commonDir, 'info'));
}

const copy = (from: string, to: string): void => cpSync(from, to, { recursive: true, dereference: true });

/** A hook that is a link to a file of the checkout becomes one to the workspace's. */
function copyHooks({ root, gitDir, project }: Workspace): void {
  const hooks = join(project.commonDir, 'hooks');
  for (const name of existsSync(hooks) ? readdirSync(hooks) : []) {
    if (name.endsWith('.sample') || !existsSync(join(hooks, name))) continue;
    const counterpart = counterpartOf(realpathSync(join(hooks, name)), project, root);
    if (counterpart) symlinkSync(counterpart, join(gitDir, 'hooks', name));
    else copy(join(hooks, name), join(gitDir, 'hooks', name));
  }
}

/** Filters such as git-crypt and transcrypt look for their keys and scripts in one git folder or the other. */
function copyFilterFiles({ gitDir, commonDir, project }: Workspace, settings: Settings): string[] {
  const words = wordsOfCommands(settings).difference(GITS_OWN);
  const found = new Map<string, string>();
  for (const folder of [project.commonDir, project.gitDir]) {
    for (const name of readdirSync(folder)) if (words.has(name) && !name.endsWith('HEAD')) found.set(name, folder);
  }
  for (const [name, folder] of found) for (const to of [gitDir, commonDir]) copy(join(folder, name), join(to, name));
  return [...found.keys()].map((name) => join(gitDir, name));
}

/** Writes both git folders anew, with HEAD at `head` and no index. The files in `root` are left as they are. */
export async function writeGitFolders<Made extends Workspace>(
  workspace: Made,
  repository: Repository,
  head: string,
  own: OwnRefs,
): Promise<Made> {
  const { root, gitDir, commonDir, project } = workspace;
  const { env } = repository;
  const [settings, refs] = await readProject(project, env);
  await clear(workspace);
  // Git LFS finds the user's files beside the objects that this names.
  const alternates = [repository.objects, join(project.commonDir, 'objects')];
  writeFileSync(join(gitDir, 'objects/info/alternates'), `${alternates.join('\n')}\n`);
  writeFileSync(join(gitDir, 'commondir'), `${commonDir}\n`);
  writeFileSync(join(gitDir, 'gitdir'), `${join(root, '.git')}\n`);
  writeFileSync(join(commonDir, 'HEAD'), `${head}\n`);
  writeFileSync(join(gitDir, 'config'), agentConfig(settings, project, root, env));
  writeFileSync(join(commonDir, 'config'), trustedConfig(settings, project, env));
  for (const name of LINKED) symlinkSync(join(gitDir, name), join(commonDir, name));
  for (const name of ['info/exclude', 'info/attributes'].filter((each) => existsSync(join(project.commonDir, each)))) {
    for (const to of [gitDir, commonDir]) copy(join(project.commonDir, name), join(to, name));
  }
  copyHooks(workspace);
  writeRefs(workspace, refs, own, head);
  return { ...workspace, protectedInGitDir: [join(gitDir, 'gitdir'), ...copyFilterFiles(workspace, settings)] };
}

/** Runs that start together share one reading. */
const readProject = (project: Checkout, env: Environment): Promise<[Settings, Refs]> =>
  projectReads.read(project.gitDir, () => Promise.all([readSettings(project, env), readUserRefs(project, env)]));
