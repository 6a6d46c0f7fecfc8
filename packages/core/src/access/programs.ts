import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { entryAt, isWithin, realPath } from './real-path.ts';
import type { SandboxPrograms, Unavailable } from './sandbox/protocol.ts';

/** Looks along PATH, but never in `writable`: `npm run` puts a project's own folder first, where an agent can write. */
export function findProgram(name: string, env: Environment, writable: string[]): string | undefined {
  return (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && entryAt(join(folder, name)))
    .map((folder) => join(realPath(folder), name))
    .find((program) => !writable.some((folder) => isWithin(program, folder) || isWithin(realPath(program), folder)));
}

export function findSandboxPrograms(env: Environment, writable: string[]): SandboxPrograms | Unavailable {
  const [shell, bwrap, socat] = ['bash', 'bwrap', 'socat'].map((name) => findProgram(name, env, writable));
  if (process.platform === 'darwin') return { shell: shell ?? '/bin/bash' };
  if (process.platform !== 'linux') return { unavailable: 'There is none for this system.' };
  return shell && bwrap && socat ? { shell, bwrap, socat } : { unavailable: 'Install bubblewrap, socat and bash.' };
}
