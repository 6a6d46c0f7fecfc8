import { userInfo } from 'node:os';
import type { Environment } from '../../contract/index.ts';
import { markedEnv } from '../../system/processes.ts';
import type { Screen } from './screen.ts';

/** Not the run's own mark, or the end of each of its turns would end the shell. */
export const shellMark = (runId: string): string => `shell-${runId}`;

/** The shell is the user's own, so it has no sandbox, and `zsw` works in it as anywhere. */
export async function runShell(runId: string, screen: Screen, cwd: string, clientEnv: Environment): Promise<void> {
  const mark = shellMark(runId);
  const { ZSW_NESTED: _nested, ...env } = markedEnv(clientEnv, mark);
  await screen.run({ file: env.SHELL || userInfo().shell || '/bin/sh', args: [], env }, cwd, mark);
}
