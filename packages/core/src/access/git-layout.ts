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
  // Git takes its config and hooks from the folder that this names, even in a plain checkout.
  const commondir = join(gitDir, 'commondir');
  // With reftable, a folder that names itself makes git lock its references twice.
  const usesReftable = isFolder(join(gitDir, 'reftable'));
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
      file(join(common, 'config')),
      folder(join(common, 'hooks')),
      folder(join(common, 'info')),
      file(join(common, 'refs', 'zsw')),
      file(join(gitDir, 'modules')),
      file(commondir, usesReftable ? undefined : './\n'),
      file(join(gitDir, 'config.worktree'), lastValue('extensions.worktreeconfig') === undefined ? undefined : ''),
      ...(hooksPath ? [folder(pathIn(top, hooksPath))] : []),
      ...[...new Set(settings.map(({ origin }) => origin))].map((origin) => file(pathIn(top, origin))),
      ...included.map(({ origin, value }) => file(pathIn(pathIn(top, dirname(origin)), value))),
    ],
    unguardable: usesReftable && (isOwnFolder || isSubmodule) && !entryAt(commondir) ? commondir : undefined,
    excludes: mayRead(excludesFile) ? textOf(excludesFile) : '',
  };
}
