import { nodeLaunch } from '../../system/node.ts';
import { entryPath } from '../../system/paths.ts';
import type { PtyOptions } from '../../system/pty.ts';
import { type Launcher, launchInPty, launchOnPipes } from '../shared/processes/launchers.ts';

/** By default V8 lets short-lived garbage take much more memory, and a busy worker is little faster for it. */
const SMALL_YOUNG_HEAP = '--max-semi-space-size=32';

export const launchResident: Launcher = (workerEnv, onOutput) => {
  const { file, args, env } = nodeLaunch(entryPath('pi-worker'), [], workerEnv);
  return launchOnPipes({ file, args: [SMALL_YOUNG_HEAP, ...args] }, '/', 'extra pipe')(env, onOutput);
};

export const launchForOneTurn = (options: PtyOptions): Launcher =>
  launchInPty((address, env) => nodeLaunch(entryPath('pi-worker'), [address], env), options);
