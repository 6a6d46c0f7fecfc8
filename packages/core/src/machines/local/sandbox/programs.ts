import { delimiter } from 'node:path';
import type { Environment } from '../../../contract/index.ts';
import { findProgram } from '../../../system/search-path.ts';

const LINUX_PROGRAMS = ['bwrap', 'socat', 'nsenter', 'unshare', 'mount'] as const;
/** An ordinary user's PATH often lacks these. */
const ADMIN_FOLDERS = ['/usr/sbin', '/sbin'].join(delimiter);

/** Absolute paths. Without `nft`, services on the user's machine are out of reach. */
export type LinuxPrograms = Record<(typeof LINUX_PROGRAMS)[number], string> & { nft: string | undefined };

export interface SandboxPrograms {
  shell: string;
  linux?: LinuxPrograms;
}

export type Unavailable = { unavailable: string };

/** None is taken from `writable`. */
export function findSandboxPrograms(env: Environment, writable: string[]): SandboxPrograms | Unavailable {
  const shell = findProgram('bash', env, writable);
  if (process.platform === 'darwin') return { shell: shell ?? '/bin/bash' };
  if (process.platform !== 'linux') return { unavailable: 'There is none for this system.' };
  const found = LINUX_PROGRAMS.map((name) => [name, findProgram(name, env, writable)]);
  if (!shell || found.some(([, path]) => !path))
    return { unavailable: 'Install bubblewrap, socat, bash and util-linux.' };
  const nft = findProgram('nft', { PATH: `${ADMIN_FOLDERS}${delimiter}${env.PATH}` }, writable);
  return { shell, linux: { ...Object.fromEntries(found), nft } };
}
