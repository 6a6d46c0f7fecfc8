import { dirname } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { git } from '../system/git.ts';
import { expand } from '../system/home.ts';
import { realPath } from '../system/real-path.ts';

const TIMEOUT_MS = 30_000;
const SETTING_IN_FILE = /(?<=^|\0)file:([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g;
const INCLUDE_KEY = /^include(if\..*)?\.path$/;

/** Keys are in lower case, and paths are real. */
interface GitConfig {
  /** Every file that settings come from, or would if it existed. */
  files: string[];
  has(key: string): boolean;
  path(key: string, relativeTo: string): string | undefined;
}

export async function readGitConfig(top: string, env: Environment): Promise<GitConfig> {
  // Git runs no hooks of a repository that it refuses with 128.
  const options = { cwd: top, env, exitCodes: [0, 128], signal: AbortSignal.timeout(TIMEOUT_MS) };
  const { text } = await git(['config', '--list', '--show-origin', '-z'], options);
  const settings = [...text.matchAll(SETTING_IN_FILE)].map(([, origin = '', key = '', value = '']) => ({
    origin,
    key,
    value,
  }));
  const values = new Map(settings.map(({ key, value }) => [key, value]));
  const origins = [...new Set(settings.map(({ origin }) => origin))].map((origin) => realPath(origin, top));
  const included = settings
    .filter(({ key }) => INCLUDE_KEY.test(key))
    .map(({ origin, value }) => realPath(expand(value, env), realPath(dirname(origin), top)));
  return {
    files: [...origins, ...included],
    has: (key) => values.has(key),
    path(key, relativeTo) {
      const value = values.get(key);
      return value ? realPath(expand(value, env), relativeTo) : undefined;
    },
  };
}
