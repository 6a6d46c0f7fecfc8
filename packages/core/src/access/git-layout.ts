import { glob } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { git } from '../system/git.ts';
import { findRepository } from '../system/project.ts';
import { configHomeOf, expand } from './home.ts';
import { file, folder, type Protection } from './protection.ts';
import { entryAt, isWithin, realPath } from './real-path.ts';
import { textOf } from './small-file.ts';

export interface GitLayout {
  /** The top of the checkout. */
  top: string;
  gitDir: string;
  /** What a commit needs. */
  writable: string[];
  /** What decides which programs git runs. */
  protections: Protection[];
  /** A protected path that git allows no placeholder at. Whatever a command puts there has to be removed. */
  unguardable: string | undefined;
  /** The user's own list of files to ignore. */
  excludes: string;
}

const SHARED_BY_WORKTREES = ['objects', 'refs', 'logs', 'reftable', 'rr-cache', 'lfs'];

interface Setting {
  origin: string;
  key: string;
  value: string;
}

/** Each costs every command a few mounts. */
const MAX_REPOSITORIES_BELOW = 100;
const CONFIG_TIMEOUT_MS = 30_000;
const SETTING_IN_FILE = /(?<=^|\0)file:([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g;

async function readConfig(top: string, env: Environment): Promise<Setting[]> {
  const options = { cwd: top, env, exitCodes: [0, 128], signal: AbortSignal.timeout(CONFIG_TIMEOUT_MS) };
  // Git runs no hooks of a repository that it refuses, as 128 says.
  const { text } = await git(['config', '--list', '--show-origin', '-z'], options);
  return [...text.matchAll(SETTING_IN_FILE)].map(([, origin = '', key = '', value = '']) => ({ origin, key, value }));
}

const isFolder = (path: string): boolean => !!entryAt(path)?.isDirectory();

/** The path that one of git's one-line files holds. */
function pointedToBy(pointer: string): string | null {
  const target = textOf(pointer).replace(/^gitdir: |[\r\n]+$/g, '');
  return target ? realPath(target, dirname(pointer)) : null;
}

const configAndHooks = (gitDir: string): Protection[] => [file(join(gitDir, 'config')), folder(join(gitDir, 'hooks'))];

/**
 * Git takes its config and hooks from the folder that this file names, even in a plain checkout. The placeholder names
 * its own folder, which changes nothing, except that with reftable git would lock its references twice.
 */
const commondirOf = (gitDir: string): Protection =>
  file(join(gitDir, 'commondir'), isFolder(join(gitDir, 'reftable')) ? undefined : './\n');

/** For a folder of projects: the protections of the repositories one or two levels down. */
export async function protectRepositoriesBelow(cwd: string): Promise<Protection[]> {
  const gitDirs: string[] = [];
  for await (const found of glob(['*/.git', '*/*/.git'], { cwd })) {
    if (isFolder(join(cwd, found)) && gitDirs.push(join(cwd, found)) === MAX_REPOSITORIES_BELOW) break;
  }
  return gitDirs.flatMap((gitDir) => [...configAndHooks(gitDir), commondirOf(gitDir)]);
}

export async function readGitLayout(
  cwd: string,
  env: Environment,
  mayRead: (path: string) => boolean,
): Promise<GitLayout | null> {
  const top = findRepository(cwd);
  if (!top) return null;
  const dotGit = join(top, '.git');
  const isOwnFolder = isFolder(dotGit);
  const gitDir = pointedToBy(dotGit) ?? realPath(dotGit);
  const settings = await readConfig(top, env);
  const lastValue = (name: string) => settings.findLast(({ key }) => key === name)?.value;
  const pathIn = (base: string, path: string) => realPath(expand(path, env), base);

  // A `.git` file can name any folder, so that folder has to name this checkout in return.
  const isLinked = basename(dirname(gitDir)) === 'worktrees' && !isWithin(gitDir, top);
  const isWorktree = isLinked && pointedToBy(join(gitDir, 'gitdir')) === dotGit;
  const isSubmodule = !isOwnFolder && pathIn(gitDir, lastValue('core.worktree') ?? '.') === top;
  const common = isWorktree ? dirname(dirname(gitDir)) : gitDir;
  const commondir = commondirOf(gitDir);
  const shared = isWorktree ? SHARED_BY_WORKTREES.map((name) => join(common, name)).filter(isFolder) : [];
  const hooksPath = lastValue('core.hookspath');
  const excludesFile = pathIn(top, lastValue('core.excludesfile') ?? join(configHomeOf(env), 'git', 'ignore'));
  const included = settings.filter(({ key }) => /^include(if\..*)?\.path$/.test(key));

  return {
    top,
    gitDir,
    writable: isOwnFolder || isWorktree || isSubmodule ? [gitDir, ...shared] : [],
    protections: [
      ...(isOwnFolder ? [] : [file(dotGit)]),
      ...(isWorktree ? [file(join(gitDir, 'gitdir'))] : [folder(join(gitDir, 'worktrees'))]),
      ...configAndHooks(common),
      folder(join(common, 'info')),
      file(join(common, 'refs', 'zsw')),
      file(join(gitDir, 'modules')),
      commondir,
      file(join(gitDir, 'config.worktree'), lastValue('extensions.worktreeconfig') === undefined ? undefined : ''),
      ...(hooksPath ? [folder(pathIn(top, hooksPath))] : []),
      ...[...new Set(settings.map(({ origin }) => origin))].map((origin) => file(pathIn(top, origin))),
      ...included.map(({ origin, value }) => file(pathIn(pathIn(top, dirname(origin)), value))),
    ],
    unguardable:
      !commondir.placeholder && (isOwnFolder || isSubmodule) && !entryAt(commondir.path) ? commondir.path : undefined,
    excludes: mayRead(excludesFile) ? textOf(excludesFile) : '',
  };
}
