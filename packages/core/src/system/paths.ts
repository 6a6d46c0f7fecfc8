import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { ZswError } from '../contract/errors.ts';
import { homeOf } from './home.ts';

export interface DataPaths {
  root: string;
  settings: string;
  /** Private to the user, and the product's to clean. */
  state: string;
  database: string;
  lock: string;
  socket: string;
  hostLog: string;
  outputs: string;
  runs: string;
  worktrees: string;
  /** What zsw keeps for each worktree, outside it. */
  workspaces: string;
  repositories: string;
  sample: string;
  outputFile(id: string): string;
  patchFile(id: string): string;
  runDir(id: string): string;
  /** A package as it was when this run started. */
  packageCopy(id: string): string;
  /** Copies of the ignored files that this run made. */
  ignoredFiles(id: string): string;
}

export function dataPaths(env: NodeJS.ProcessEnv = process.env): DataPaths {
  const root = resolve(env.ZSW_ROOT || join(homeOf(env), '.zsw'));
  const state = join(root, 'state');
  const outputs = join(state, 'outputs');
  const runs = join(state, 'runs');
  return {
    root,
    settings: join(root, 'config.json'),
    state,
    database: join(state, 'zsw.db'),
    lock: join(state, 'host.lock'),
    socket: process.platform === 'win32' ? join('\\\\?\\pipe', state, 'host') : join(state, 'host.sock'),
    hostLog: join(state, 'host.log'),
    outputs,
    runs,
    worktrees: join(state, 'worktrees'),
    workspaces: join(state, 'workspaces'),
    repositories: join(state, 'repositories'),
    sample: join(state, 'sample', 'storefront'),
    outputFile: (id) => join(outputs, `${id}.md`),
    patchFile: (id) => join(outputs, `${id}.patch`),
    runDir: (id) => join(runs, id),
    packageCopy: (id) => join(state, 'packages', id),
    ignoredFiles: (id) => join(outputs, `${id}.ignored`),
  };
}

/** macOS's limit on a socket's path; Linux allows four more. */
const MAX_SOCKET_PATH_BYTES = 103;

/** The host's socket. Throws if no system call would take its path. */
export function usableSocket({ root, socket }: DataPaths): string {
  if (Buffer.byteLength(socket) <= MAX_SOCKET_PATH_BYTES) return socket;
  const message = `The path of the data folder, ${root}, is too long to hold a socket.`;
  throw new ZswError('host_unavailable', message, 'Set ZSW_ROOT to a path of at most 87 bytes, or to a link to it.');
}

const require = createRequire(import.meta.url);

/** The built form of `src/entries/<name>.ts`, to run as a process or a thread. */
export const entryPath = (name: string): string => require.resolve(`@zsw/core/entry/${name}`);

/** A file or folder that ships in the core package, beside `dist`. */
export const shippedPath = (name: string): string => join(require.resolve('@zsw/core/package.json'), '..', name);
