import { isLive, type Run, type runCalls, toFailure } from '../../contract/index.ts';
import { resolveDirectory } from '../../system/project.ts';
import { cleanHistory, deleteRun } from '../history/delete.ts';
import { detailOf } from '../history/detail.ts';
import { exportRuns } from '../history/export.ts';
import { importRuns } from '../history/import.ts';
import type { Handlers, Services } from '../services.ts';

export function runHandlers(services: Services): Handlers<typeof runCalls> {
  const { store, agents, workflows, patches, consoles, guards } = services;
  const { runs } = store;

  /** Stops a live run. One that has no process but is not over, `idle` or `lost`, just takes the status. */
  async function conclude(id: string, status: 'cancelled' | 'closed'): Promise<Run> {
    const run = runs.get(id);
    if (isLive(run.status)) await (run.kind === 'agent' ? agents : workflows).cancel(id);
    else if (run.status === 'idle' || run.status === 'lost') {
      runs.end(id, { status, failure: null });
      await guards.release(id);
    }
    // Last, or the agent would go on. A shell is the user's own, and stays.
    if (run.console === 'engine') await consoles.close(id);
    return runs.get(id);
  }

  return {
    'runs.list'(listing) {
      if (listing.parentId) runs.get(listing.parentId, 'workflow');
      return runs.list(listing);
    },
    'runs.search': ({ text, ...filter }) => store.search.find(text, filter),
    'runs.attempts': ({ group }) => store.runs.attempts(group),

    async 'runs.get'({ id }, { env }) {
      if (!isLive(runs.get(id).status)) await patches.refresh([id], env);
      return detailOf(services, runs.get(id));
    },

    async 'runs.wait'({ ids, timeoutMs }, { viewer }) {
      const ended = new Map<string, Run>();
      const endings = ids.map((id) => runs.get(id).id).map(async (id) => ended.set(id, await runs.settled(id)));
      const allEnded = Promise.all(endings);
      const expired = Promise.withResolvers<void>();
      const timer = timeoutMs === undefined ? undefined : setTimeout(expired.resolve, timeoutMs);
      await Promise.race([allEnded, expired.promise]).finally(() => clearTimeout(timer));
      viewer.flush();
      return ids.map((id) => detailOf(services, ended.get(id) ?? runs.get(id)));
    },

    async 'runs.cancel'({ id }) {
      const before = runs.get(id).status;
      const run = await conclude(id, 'cancelled');
      return { run, cancelled: before !== 'cancelled' && run.status === 'cancelled' };
    },

    async 'runs.pauseAll'() {
      const live = runs.unfinished().filter(({ parentId, status }) => parentId === null && isLive(status));
      // One that refuses must not keep the rest going. Its record shows that it is not paused.
      await Promise.allSettled(live.map(async ({ id, kind }) => (kind === 'agent' ? agents : workflows).pause(id)));
      return live.flatMap(({ id }) => runs.find(id) ?? []);
    },

    async 'runs.close'({ id }, { env }) {
      const run = await conclude(id, 'closed');
      if (!run.isolated) return { run, worktreeCleaned: null, worktreeError: null };
      try {
        await patches.worktrees.release(id, env);
        return { run: runs.get(id), worktreeCleaned: !patches.worktrees.find(id), worktreeError: null };
      } catch (error) {
        return { run, worktreeCleaned: false, worktreeError: toFailure(error).message };
      }
    },

    'runs.dismiss': ({ id, dismissed }) => runs.update(id, { dismissed }),
    'runs.delete': ({ id, force }, { env }) => deleteRun(services, id, force, env),
    'runs.clean': (request, { env }) => cleanHistory(services, request, env),
    'runs.export': (request, { env }) => exportRuns(services, request, env),
    'runs.import': ({ directory }) => importRuns(services, directory),

    async 'runs.relocate'({ id, directory, onlyIfMoved }, { env }) {
      await patches.relocation[onlyIfMoved ? 'follow' : 'move'](id, resolveDirectory(directory), env);
      return runs.get(id);
    },
  };
}
