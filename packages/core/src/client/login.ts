import type { Environment } from '../contract/index.ts';
import { type Launch, nodeLaunch } from '../system/node.ts';
import { entryPath } from '../system/paths.ts';

/** The bundled pi's `auth login`. It talks to the user, so it runs on the client's terminal and not in the host. */
export const loginLaunch = (args: string[], env: Environment): Launch => nodeLaunch(entryPath('pi-login'), args, env);
