import { addAbortListener, once } from 'node:events';
import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { delimiter, join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { type Environment, ZswError } from '../contract/index.ts';
import { markedEnv, sendSignal } from './processes.ts';
import { isProgram, pathOutsideProject } from './search-path.ts';
import { spawn } from './spawn.ts';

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
  'core.useReplaceRefs=false',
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
  input?: string | Uint8Array | Readable;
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

/** Gives what the stream has yielded so far, and calls `onOverflow` once that is too much. */
function collect(stream: Readable, onOverflow: () => void): () => Buffer {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size > MAX_OUTPUT_BYTES) onOverflow();
    else chunks.push(chunk);
  });
  return () => Buffer.concat(chunks);
}

/** The one way that zsw runs git. */
export async function git(args: string[], options: GitOptions): Promise<GitResult> {
  const { cwd, env, variables, settings = [], input = '', exitCodes = [0], signal } = options;
  signal?.throwIfAborted();
  const inherited = environmentFrom(env, cwd);
  const candidates = inherited.PATH?.split(delimiter).map((folder) => join(folder, 'git'));
  const words = [...SETTINGS, ...settings.flatMap((setting) => ['-c', setting]), ...args];
  const child = spawn(candidates?.find(isProgram) ?? 'git', words, {
    cwd,
    env: { ...inherited, LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', ...variables },
    // Its own process group, so that its filters end with it.
    detached: true,
  });
  const end = (): void => sendSignal(-Number(child.pid), 'SIGTERM');
  let overflowed = false;
  const [readStdout, readStderr] = [child.stdout, child.stderr].map((stream) =>
    collect(stream, () => {
      overflowed = true;
      end();
    }),
  ) as [() => Buffer, () => Buffer];
  // Git need not read all of its input, and its exit code tells whether it had enough.
  if (input instanceof Readable) pipeline(input, child.stdin, () => {});
  else child.stdin.on('error', () => {}).end(input);
  const listener = signal && addAbortListener(signal, end);
  const [exitCode] = await once(child, 'close')
    .catch((error) => Promise.reject(error.code === 'ENOENT' ? cannotStart(cwd) : error))
    .finally(() => listener?.[Symbol.dispose]());
  signal?.throwIfAborted();
  if (overflowed) {
    const remedy = 'Have git ignore the largest files, or move them out of the change.';
    throw new ZswError('limit_exceeded', `git ${args[0]} printed more than 1 GB.`, remedy);
  }
  const [stdout, stderr] = [readStdout(), readStderr()];
  if (!exitCodes.includes(exitCode)) {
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
