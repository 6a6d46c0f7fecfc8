import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { type Environment, ZswError } from '../contract/index.ts';
import { CANNOT_START, launch } from './launcher.ts';
import { markedEnv } from './processes.ts';
import { pathOutsideProject } from './search-path.ts';

/** The first with `merge-tree --write-tree`. */
export const OLDEST_GIT = '2.38';
export const INSTALL_GIT = `Install git ${OLDEST_GIT} or later, and put it on your PATH.`;

const MAX_OUTPUT_BYTES = 1024 ** 3;
const ERROR_LENGTH = 2000;

/** What git sets for a hook or alias would point us at another repository, and the rest would change our output. */
const UNINHERITED =
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|CONFIG|DIFF_OPTS|EXTERNAL_DIFF|ATTR_SOURCE|\w+_PATHSPECS|TRACE\w*)$/;

const SETTINGS = [
  // Nothing of the repository's runs, and nothing is left running.
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'submodule.recurse=false',
  'commit.gpgSign=false',
  // Every change on disk is noticed, and none is refused.
  'core.trustctime=true',
  'core.checkStat=default',
  'core.ignoreStat=false',
  'core.untrackedCache=false',
  'core.splitIndex=false',
  'core.sparseCheckout=false',
  'core.safecrlf=false',
  ...(process.platform === 'win32' ? ['core.longpaths=true'] : ['core.fileMode=true', 'core.symlinks=true']),
  // Plumbing ignores the other diff and colour settings.
  'core.quotePath=true',
  'diff.suppressBlankEmpty=false',
].flatMap((setting) => ['-c', setting]);

export interface GitOptions {
  cwd: string;
  /** The user's. */
  env: Environment;
  /** Variables of our own, such as GIT_INDEX_FILE. */
  variables?: Environment;
  /** More `key=value` settings. */
  settings?: string[];
  input?: string | Uint8Array;
  /** Any other code throws. The default is 0 alone. */
  exitCodes?: number[];
  signal?: AbortSignal;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: Buffer;
  /** The output as text, without the newline at its end. */
  readonly text: string;
}

function failure(command: string | undefined, cwd: string, stderr: string): ZswError {
  if (stderr.includes('No space left on device')) {
    return new ZswError('disk_full', 'The disk is full.', 'Free some space, then try again.');
  }
  const message = `git ${command} failed in ${cwd}: ${stderr.trim() || 'it gave no reason.'}`;
  return new ZswError('git_failed', message, 'Correct what git reports, then try again.');
}

function environmentFrom(user: Environment, cwd: string): Environment {
  const env = Object.fromEntries(Object.entries(user).filter(([name]) => !UNINHERITED.test(name)));
  // This runs outside the sandbox, so it must not find a git that an agent has written.
  if (env.PATH) env.PATH = pathOutsideProject(env, cwd) || devNull;
  // Marked, or it would go on after a crash, in a worktree that the next host is already using.
  return markedEnv(env);
}

const cannotStart = (cwd: string): ZswError =>
  existsSync(cwd)
    ? new ZswError('git_failed', 'git was not found.', INSTALL_GIT)
    : new ZswError('directory_not_found', `There is no directory at ${cwd}.`, 'Put it back, then try again.');

/** The one way that zsw runs git. */
export async function git(args: string[], options: GitOptions): Promise<GitResult> {
  const { cwd, env, variables, settings = [], input = '', exitCodes = [0], signal } = options;
  signal?.throwIfAborted();
  const { exitCode, stdout, stderr, overflowed } = await launch({
    words: ['git', ...SETTINGS, ...settings.flatMap((setting) => ['-c', setting]), ...args],
    cwd,
    env: environmentFrom(env, cwd),
    variables: { LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', ...variables },
    input: typeof input === 'string' ? Buffer.from(input) : input,
    maxOutputBytes: MAX_OUTPUT_BYTES,
    signal,
  });
  signal?.throwIfAborted();
  if (overflowed) {
    const remedy = 'Have git ignore the largest files, or move them out of the change.';
    throw new ZswError('limit_exceeded', `git ${args[0]} printed more than 1 GB.`, remedy);
  }
  if (exitCode === CANNOT_START) throw cannotStart(cwd);
  if (exitCode === null || !exitCodes.includes(exitCode)) {
    throw failure(args[0], cwd, stderr.subarray(-ERROR_LENGTH).toString());
  }
  return {
    exitCode,
    stdout,
    stderr,
    get text() {
      return stdout.toString().replace(/\n$/, '');
    },
  };
}
