// Electron opens its files and sockets without close-on-exec, even when run as Node. On Linux a child inherits them:
// a sandboxed command could write to them, and a helper's death would go unnoticed while a child held its socket.
// libuv closes them on macOS, and node-pty everywhere.
import { type SpawnOptions, spawn as spawnDirectly } from 'node:child_process';
import { findOnPath, isProgram } from './search-path.ts';

const LEAKS_DESCRIPTORS = process.platform === 'linux' && Boolean(process.versions.electron);

/** A plain `sh` cannot close a descriptor above 9. The sandbox needs bash too. */
const bash = LEAKS_DESCRIPTORS ? findOnPath('bash', { PATH: `/usr/bin:/bin:${process.env.PATH}` }) : null;

/** Bash would otherwise read BASH_ENV, and also ~/.bashrc when its input is a socket, as Node's pipes are. */
const closingFrom = (first: number): string[] => [
  '--norc',
  '-pc',
  `for zsw_fd in /proc/self/fd/*; do zsw_fd=\${zsw_fd##*/}; ((zsw_fd < ${first})) || exec {zsw_fd}>&-; done; exec "$@"`,
  'zsw',
];

/** Node's `spawn`, giving the program at the path `file` no descriptor but those in `stdio`. */
export const spawn = ((file: string, args: string[], options: SpawnOptions) => {
  // Node is left to report a program that is missing.
  if (!bash || !isProgram(file)) return spawnDirectly(file, args, options);
  const passed = Array.isArray(options.stdio) ? options.stdio.length : 3;
  return spawnDirectly(bash, [...closingFrom(passed), file, ...args], options);
}) as typeof spawnDirectly;
