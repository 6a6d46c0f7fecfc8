import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../contract/index.ts';

// Each run has its own client's environment, so none of these may come from the host's.

export const homeOf = (env: Environment): string => env.HOME || homedir();

export const configHomeOf = (env: Environment): string => env.XDG_CONFIG_HOME || join(homeOf(env), '.config');

export const piFolderOf = (env: Environment): string => expand(env.PI_CODING_AGENT_DIR || '~/.pi/agent', env);

export const expand = (path: string, env: Environment): string => path.replace(/^~(?=\/|$)/, () => homeOf(env));
