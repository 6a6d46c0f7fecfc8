import { type Environment, INTERRUPTED, isLive, toFailure } from '../contract/index.ts';
import { commandMark, endRunProcesses } from '../system/processes.ts';
import type { Services } from './services.ts';

/** Settles what a dead host left behind. Nothing is resumed: starting a host never spends money. */
export async function recover({ store, patches, consoles }: Services, env: Environment): Promise<void> {
  await patches.recover(env);
  const unfinished = store.runs.unfinished();
  const abandoned = unfinished.filter(({ status }) => isLive(status));
  const launched = abandoned.filter(({ launchedAt }) => launchedAt !== null);
  await Promise.all(launched.flatMap(({ id }) => [id, commandMark(id)]).map(endRunProcesses));
  await Promise.all(unfinished.filter((run) => run.console).map((run) => consoles.recover(run, env)));
  const problems = new Map<string, string>();
  for (const { id } of launched.filter(({ isolated }) => isolated)) {
    await patches.worktrees.capture(id, env).catch((error) => problems.set(id, toFailure(error).message));
  }
  for (const { id } of abandoned) {
    const problem = problems.has(id) ? ` ${problems.get(id)}` : '';
    store.runs.end(id, {
      status: 'lost',
      resumesAt: null,
      failure: { ...INTERRUPTED, message: INTERRUPTED.message + problem },
    });
  }
}
