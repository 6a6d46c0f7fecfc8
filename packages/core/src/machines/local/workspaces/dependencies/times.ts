import { lutimesSync, readFileSync } from 'node:fs';
import type { Environment } from '../../../../contract/index.ts';
import { fileAt } from '../../../../git/disk.ts';
import { those } from '../../../../git/paced.ts';
import { type GitPath, onDisk } from '../../../../git/paths.ts';
import type { Workspace } from '../../../../system/workspace.ts';
import { noteNewTimes } from '../reset.ts';
import { ifReadable, readStats } from './item.ts';
import { INSTALL_INPUTS } from './kinds.ts';

/** Whether the workspace and its source both have this file, with the same bytes. */
export function isAsInSource({ root, source }: Workspace, path: GitPath): boolean {
  const [ours, theirs] = [root, source].map(
    (top) => fileAt(top, path)?.isFile() && ifReadable(() => readFileSync(onDisk(top, path))),
  );
  return Boolean(ours && theirs && ours.equals(theirs));
}

/**
 * Dates the tracked files, for the tools that go by times.
 *
 * Sources become newer than the build output, by a whole second. Cargo, Maven, make and tsc skip one that is older,
 * and the output was made from the user's files, which may not be these.
 *
 * If `isAsInstalled`, a manifest or lock file that equals the user's gets the time of theirs. pnpm, and many a Makefile,
 * would take a newer one as a reason to install again.
 */
export async function dateTrackedFiles(
  workspace: Workspace,
  tracked: GitPath[],
  { newestOutputMs, isAsInstalled }: { newestOutputMs: number; isAsInstalled: boolean },
  env: Environment,
): Promise<void> {
  const afterOutputMs = (Math.floor(newestOutputMs / 1000) + 1) * 1000;
  const isInput = (path: GitPath): boolean => isAsInstalled && INSTALL_INPUTS.test(path);
  const dated = await those(newestOutputMs > 0 ? tracked : tracked.filter(isInput), (path) => {
    const place = onDisk(workspace.root, path);
    const mtimeMs = readStats(workspace.root, path)?.mtimeMs;
    if (mtimeMs === undefined) return false;
    const original = isInput(path) && isAsInSource(workspace, path) ? readStats(workspace.source, path) : null;
    const wantedMs = original?.mtimeMs ?? Math.max(mtimeMs, afterOutputMs);
    if (Math.abs(wantedMs - mtimeMs) < 1) return false;
    lutimesSync(place, wantedMs / 1000, wantedMs / 1000);
    return true;
  });
  if (dated.length > 0) await noteNewTimes(workspace, dated, env);
}
