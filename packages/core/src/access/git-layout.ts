import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Environment } from '../contract/index.ts';
import { findRepository } from '../system/project.ts';
import { configHomeOf, expand, textOf } from './credentials.ts';
import { file, folder, type Protection } from './protection.ts';
import { entryAt, realPath } from './real-path.ts';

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
  excludesFile: string;
}

const SHARED_BY_WORKTREES = ['objects', 'refs', 'logs', 'reftable', 'rr-cache', 'lfs'];

interface Setting {
  origin: string;
  key: string;
  value: string;
}

async function readConfig(top: string, env: Environment): Promise<Setting[]> {
  const args = ['config', '--list', '--show-origin', '-z'];
  // Where git is missing or refuses the repository, it runs none of its hooks either.
  const { stdout } = await promisify(execFile)('git', args, { cwd: top, env }).catch(() => ({ stdout: '' }));
  return [...stdout.matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)].map(([, origin = '', key = '', value = '']) => ({
    origin: origin.startsWith('file:') ? realPath(origin.slice('file:'.length), top) : '',
    key,
    value,
  }));
}

/** The path that one of git's one-line files holds. */
function pointedToBy(pointer: string): string | null {
  const target = textOf(pointer).replace(/^gitdir: |[\r\n]+$/g, '');
  return target ? realPath(target, dirname(pointer)) : null;
}

export async function readGitLayout(cwd: string, env: Environment): Promise<GitLayout | null> {
  const top = findRepository(cwd);
  if (!top) return null;
  const dotGit = join(top, '.git');
  const isOwnFolder = !!entryAt(dotGit)?.isDirectory();
  const gitDir = pointedToBy(dotGit) ?? realPath(dotGit);
  const settings = await readConfig(top, env);
  const lastValue = (name: string) => settings.findLast(({ key }) => key === name)?.value;
  const pathIn = (base: string, path: string) => realPath(expand(path, env), base);

  // A `.git` file can name any folder, so that folder has to name this checkout in return.
  const isWorktree = !isOwnFolder && pointedToBy(join(gitDir, 'gitdir')) === dotGit;
  const isSubmodule = !isOwnFolder && pathIn(gitDir, lastValue('core.worktree') ?? '.') === top;
  const common = isWorktree ? dirname(dirname(gitDir)) : gitDir;
  // Git takes its config and hooks from the folder that this names, even in a plain checkout.
  const commondir = join(gitDir, 'commondir');
  // With reftable, a folder that names itself makes git lock its references twice.
  const usesReftable = !!entryAt(join(gitDir, 'reftable'));
  const shared = isWorktree && pointedToBy(commondir) === common ? SHARED_BY_WORKTREES : [];
  const hooksPath = lastValue('core.hookspath');
  const included = settings.filter(({ origin, key }) => origin && /^include(if\..*)?\.path$/.test(key));

  return {
    top,
    gitDir,
    writable: isOwnFolder || isWorktree || isSubmodule ? [gitDir, ...shared.map((name) => join(common, name))] : [],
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
      ...[...new Set(settings.map(({ origin }) => origin))].filter(Boolean).map((origin) => file(origin)),
      ...included.map(({ origin, value }) => file(pathIn(dirname(origin), value))),
    ],
    unguardable: usesReftable && (isOwnFolder || isSubmodule) && !entryAt(commondir) ? commondir : undefined,
    excludesFile: pathIn(top, lastValue('core.excludesfile') ?? join(configHomeOf(env), 'git', 'ignore')),
  };
}
