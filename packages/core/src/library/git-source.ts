import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { type Environment, type GitSource, toFailure, ZswError } from '../contract/index.ts';
import { makeFolder } from '../system/folders.ts';
import { git } from '../system/git.ts';
import { dataPaths } from '../system/paths.ts';
import type { LibraryScope } from './scope.ts';

export const FETCH_TIMEOUT_MS = 120_000;
/** The others, such as `ext::`, run a program that the address names. This overrides the user's git settings. */
export const SAFE_TRANSPORTS = { GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file' };

/** For messages: an address can hold a token. */
export const withoutLogins = (text: string): string => text.replace(/(https?:\/\/)[^/\s]*@/g, '$1');

export const describeSource = ({ git: url, commit }: GitSource): string =>
  `${withoutLogins(url)} at ${commit.slice(0, 12)}`;

async function download(source: GitSource, folder: string, env: Environment): Promise<void> {
  makeFolder(dirname(folder));
  const cwd = await mkdtemp(`${folder}-`);
  const signal = AbortSignal.timeout(FETCH_TIMEOUT_MS);
  try {
    await git(['init', '--quiet', '--template=', '--object-format=sha1'], { cwd, env });
    const fetch = ['fetch', '--quiet', '--depth=1', '--no-tags', '--', source.git, source.commit];
    await git(fetch, { cwd, env, variables: SAFE_TRANSPORTS, signal });
    // Links become plain files, and without the user's settings no attribute can name a filter to run.
    await git(['checkout', '--quiet', '--detach', source.commit], {
      cwd,
      env,
      variables: { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' },
      settings: ['core.symlinks=false'],
    });
    await rm(join(cwd, '.git'), { recursive: true });
    await rename(cwd, folder);
  } catch (error) {
    await rm(cwd, { recursive: true, force: true });
    const { code, message } = toFailure(error);
    if (code === 'disk_full') throw error;
    const reason = signal.aborted ? 'It took more than two minutes.' : message.replace(` in ${cwd}`, '');
    const remedy = 'Check the address, that you can reach it with git, and that the commit is there.';
    throw new ZswError('git_failed', `${describeSource(source)} could not be fetched. ${reason}`, remedy);
  }
}

const downloads = new Map<string, Promise<void>>();

function folderOf(source: GitSource, { root }: LibraryScope): string {
  const address = createHash('sha256').update(source.git).digest('hex').slice(0, 12);
  return join(dataPaths({ ZSW_ROOT: root }).state, 'sources', `${address}-${source.commit.toLowerCase()}`);
}

export const isFetched = (source: GitSource, scope: LibraryScope): boolean => existsSync(folderOf(source, scope));

/** The folder that holds a commit's files. It is fetched once, and appears whole or not at all. */
export async function checkOut(source: GitSource, scope: LibraryScope): Promise<string> {
  const folder = folderOf(source, scope);
  if (existsSync(folder)) return folder;
  const running = downloads.get(folder) ?? download(source, folder, scope.env).finally(() => downloads.delete(folder));
  downloads.set(folder, running);
  await running;
  return folder;
}
