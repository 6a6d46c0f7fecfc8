import type { Environment } from '../contract/index.ts';

export interface Launch {
  file: string;
  args: string[];
  env: Environment;
}

/**
 * How to run a script on the runtime that is running us, which may be Electron.
 * The script calls {@link forgetElectron} before it starts anything itself.
 */
export function nodeLaunch(script: string, args: string[], env: Environment): Launch {
  return {
    file: process.execPath,
    args: ['--disable-warning=ExperimentalWarning', script, ...args],
    env: process.versions.electron ? { ...env, ELECTRON_RUN_AS_NODE: '1' } : env,
  };
}

/** Left in place, this variable would turn any Electron app that an agent starts into plain Node. */
export function forgetElectron(): void {
  delete process.env.ELECTRON_RUN_AS_NODE;
}
