import { glob } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { configHomeOf } from '../system/home.ts';
import { findRepository } from '../system/project.ts';
import { entryAt, isWithin, realPath } from '../system/real-path.ts';
import { readSmallFile } from '../system/small-file.ts';
import type { Workspace } from '../system/workspace.ts';
import { readGitConfig } from './git-config.ts';
import { file, folder, type Protection, watchedFile } from './protection.ts';

export interface GitLayout {
  /** The top of the checkout. */
  top: string;
  gitDir: string;
  commonDir: string;
  /** What a commit needs. */
  writable: string[];
  /** What decides which programs git runs. */
  protections: Protection[];
}

const SHARED_FOLDERS = ['objects', 'refs', 'logs', 'reftable', 'rr-cache', 'lfs'];

/** Each costs every command a few mounts. */
const MAX_REPOSITORIES_BELOW = 100;

const isFolder = (path: string): boolean => !!entryAt(path)?.isDirectory();

const usesReftable = (gitDir: string): boolean => isFolder(join(gitDir, 'reftable'));

/** The path that one of git's one-line files holds. */
function pointedToBy(pointer: string): string | null {
  const target = readSmallFile(pointer).replace(/^gitdir: |[\r\n]+$/g, '');
  return target ? realPath(target, dirname(pointer)) : null;
}

const configAndHooks = (gitDir: string): Protection[] => [file(join(gitDir, 'config')), folder(join(gitDir, 'hooks'))];

/**
 * Git takes its config and hooks from the folder that this file names, even in a plain checkout. The placeholder names
 * its own folder, which changes nothing, except that with reftable git would lock its references twice.
 */
const commondirOf = (gitDir: string): Protection =>
  usesReftable(gitDir) ? watchedFile(join(gitDir, 'commondir')) : file(join(gitDir, 'commondir'), './\n');

/** For a folder of projects: the protections of the repositories one or two levels down. */
export async function protectRepositoriesBelow(cwd: string): Promise<Protection[]> {
  const gitDirs: string[] = [];
  for await (const found of glob(['*/.git', '*/*/.git'], { cwd })) {
    if (isFolder(join(cwd, found)) && gitDirs.push(join(cwd, found)) === MAX_REPOSITORIES_BELOW) break;
  }
  return gitDirs.flatMap((gitDir) => [...configAndHooks(gitDir), commondirOf(gitDir)]);
}

/** A `.git` file can name any folder, so that folder has to name this checkout in return. */
function isWorktreeOf(gitDir: string, top: string): boolean {
  const isPlaced = basename(dirname(gitDir)) === 'worktrees' && isFolder(join(gitDir, '../../objects'));
  return isPlaced && !isWithin(gitDir, top) && pointedToBy(join(gitDir, 'gitdir')) === join(top, '.git');
}

/** What a worktree writes in the main git folder. Git locks packed-refs to delete any reference, as a commit does. */
function sharedByWorktree(common: string): string[] {
  const folders = SHARED_FOLDERS.map((name) => join(common, name)).filter(isFolder);
  if (usesReftable(common)) return folders;
  // Bubblewrap can let a file be created only by opening the folder that it is in.
  if (process.platform === 'linux') return [common];
  return [...folders, ...['', '.lock', '.new'].map((suffix) => join(common, `packed-refs${suffix}`))];
}

/** The git folder is the run's own. Outside the sandbox, git takes its config and hooks from the one around it. */
export function layoutOfWorkspace({ root, gitDir, commonDir, protectedInGitDir }: Workspace): GitLayout {
  const protections = [join(root, '.git'), join(gitDir, 'commondir'), ...protectedInGitDir].map((path) => file(path));
  return { top: root, gitDir, commonDir, writable: [gitDir], protections };
}

/** The user's own list of files for git to ignore. */
export async function excludesFileOf(top: string, env: Environment): Promise<string> {
  const config = await readGitConfig(top, env);
  return config.path('core.excludesfile', top) ?? realPath(join(configHomeOf(env), 'git', 'ignore'));
}

export async function readGitLayout(cwd: string, env: Environment): Promise<GitLayout | null> {
  const top = findRepository(cwd);
  if (!top) return null;
  const dotGit = join(top, '.git');
  const gitDir = pointedToBy(dotGit) ?? realPath(dotGit);
  const config = await readGitConfig(top, env);
  const isWorktree = isWorktreeOf(gitDir, top);
  const isMain = !isWorktree && (isFolder(dotGit) || config.path('core.worktree', gitDir) === top);
  const common = isWorktree ? dirname(dirname(gitDir)) : gitDir;
  const hooks = config.path('core.hookspath', top);
  const worktreeConfig = config.has('extensions.worktreeconfig') ? '' : undefined;
  const inWorktree = [join(gitDir, 'gitdir'), join(gitDir, 'commondir'), join(common, 'HEAD'), join(common, 'index')];

  return {
    top,
    gitDir,
    commonDir: common,
    writable: [...(isMain || isWorktree ? [gitDir] : []), ...(isWorktree ? sharedByWorktree(common) : [])],
    protections: [
      ...configAndHooks(common),
      commondirOf(common),
      folder(join(common, 'info')),
      ...[...new Set([gitDir, common])].flatMap((each) => [
        file(join(each, 'modules')),
        file(join(each, 'config.worktree'), worktreeConfig),
      ]),
      ...(isWorktree ? inWorktree.map((path) => file(path)) : []),
      // On macOS a denial would take in this worktree's own folder, and its neighbours are not writable anyway.
      ...(isWorktree && process.platform !== 'linux' ? [] : [folder(join(common, 'worktrees'))]),
      ...(isFolder(dotGit) ? [] : [file(dotGit)]),
      ...(hooks ? [folder(hooks)] : []),
      ...config.files.map(watchedFile),
    ],
  };
}
