import { rm } from 'node:fs/promises';
import { ownSessionOf } from '../../agents/spec.ts';
import {
  type CallOutput,
  type CheckedInput,
  type Deletion,
  type Environment,
  isLive,
  type Run,
  toFailure,
  ZswError,
} from '../../contract/index.ts';
import type { Services } from '../services.ts';
import { eachRun } from './pages.ts';
import { eraseTraces, type Removed } from './traces.ts';

const DAY_MS = 86_400_000;

/** A patch that was applied may have been taken out by hand since. */
const refreshFamily = ({ store: { runs }, patches }: Services, id: string, env: Environment): Promise<void> =>
  patches.refresh([id, ...runs.children(id).map((agent) => agent.id)], env);

/** A run and its agents, agents first. Throws if deleting them would stop work or lose it. */
function deletable({ store: { runs }, patches }: Services, id: string, force: boolean): Run[] {
  const run = runs.get(id);
  if (run.parentId) {
    throw new ZswError(
      'wrong_status',
      `${id} is part of the workflow ${run.parentId}.`,
      'Delete the workflow instead.',
    );
  }
  const family = [...runs.children(id), run];
  const live = family.find(({ status }) => isLive(status));
  if (live)
    throw new ZswError('wrong_status', `${live.id} is still live.`, `Cancel it first: \`zsw cancel --id ${live.id}\`.`);
  const inUse = family.find((each) => each.console);
  if (inUse) throw new ZswError('wrong_status', `${inUse.id} has a terminal open.`, 'Leave it first.');
  if (force) return family;
  for (const { id } of family.filter(({ isolated }) => isolated)) patches.worktrees.assertAllCaptured(id);
  const unapplied = family.find(({ patch }) => patch?.state === 'pending' || patch?.state === 'imported');
  if (unapplied) {
    const remedy = 'Apply or discard the patch, or delete with --force.';
    throw new ZswError('wrong_status', `${unapplied.id} has a patch that is not applied.`, remedy);
  }
  return family;
}

/** Ignored files are mostly by-products of a patch. Where there is no patch, they are the run's result. */
function assertNothingUnseen({ store: { runs }, patches }: Services, id: string): void {
  const unseen = [...runs.children(id), runs.get(id)].find(
    (run) => run.ignoredFiles && !run.patch && !patches.worktrees.ignored.wereCopied(run.id),
  );
  if (unseen) throw new Error(`${unseen.id} made only ignored files, which have not been copied out.`);
}

/** Removes only what is in the data folder, a run's own folder and zsw's refs, never the directory that the run worked in. */
async function remove(services: Services, id: string, force: boolean, env: Environment): Promise<Removed[]> {
  const { store, patches, guards, previews } = services;
  const { runs, paths, database } = store;
  // A failure to capture may itself have gone unrecorded, on a full disk.
  for (const run of force ? [] : deletable(services, id, true)) {
    if (patches.worktrees.find(run.id)) await patches.worktrees.capture(run.id, env);
  }
  if (!force) await refreshFamily(services, id, env);
  for (const run of deletable(services, id, force)) {
    await previews.stop(run.id);
    await guards.release(run.id);
    if (run.isolated) await patches.worktrees.forget(run.id, env);
  }
  // Checked again, since a message may have woken it meanwhile.
  const family = deletable(services, id, true);
  const removed = family.map((run) => ({ run, session: ownSessionOf(runs, run.id) }));
  database.transaction(() => {
    for (const run of family) runs.remove(run);
  });
  const files = family.flatMap((run) => [
    paths.runDir(run.id),
    paths.outputFile(run.id),
    paths.patchFile(run.id),
    paths.ignoredFiles(run.id),
  ]);
  const workflow = family.at(-1);
  if (workflow?.kind === 'workflow' && workflow.package) files.push(paths.packageCopy(id), workflow.package.runFolder);
  await Promise.all([...new Set(files)].map((path) => rm(path, { recursive: true, force: true })));
  return removed;
}

export async function deleteRun(services: Services, id: string, force: boolean, env: Environment): Promise<Deletion> {
  const removed = await remove(services, id, force, env);
  return { deleted: removed.map(({ run }) => run.id), ...(await eraseTraces(services, removed, env)) };
}

export async function cleanHistory(
  services: Services,
  { olderThanDays, dryRun }: CheckedInput<'runs.clean'>,
  env: Environment,
): Promise<CallOutput<'runs.clean'>> {
  const { runs } = services.store;
  const deleted: string[] = [];
  const kept: { id: string; reason: string }[] = [];
  const removed: Removed[] = [];
  const cutoff = olderThanDays === undefined ? 0 : Date.now() - olderThanDays * DAY_MS;
  for await (const { id, status, endedAt } of eachRun(runs, cutoff)) {
    if (endedAt !== null && endedAt > cutoff) continue;
    try {
      if (status === 'idle') throw new Error(`${id} is an open conversation.`);
      assertNothingUnseen(services, id);
      if (dryRun) await refreshFamily(services, id, env);
      if (dryRun) deletable(services, id, false);
      else removed.push(...(await remove(services, id, false, env)));
      deleted.push(id);
    } catch (error) {
      kept.push({ id, reason: toFailure(error).message });
    }
  }
  const traces = await eraseTraces(services, removed, env);
  if (!dryRun) await services.guards.removeCaches();
  return { deleted, kept, ...traces, worktreesRemoved: dryRun ? 0 : await services.patches.worktrees.clean(env) };
}
