import type { ChangedFile, Hunk } from '@zsw/core/contract';

/**
 * What is left out of each file that is not ticked whole: all of it, or some of its hunks. A change that would remove
 * the user's uncommitted work starts unticked, and is `named` once they tick it.
 */
export type Ticks = ReadonlyMap<string, 'all' | 'named' | ReadonlySet<string>>;
type TickState = boolean | 'mixed';

/** By content, since positions shift while an agent works. A hunk that it rewrites is new work, and so is ticked. */
const keyOf = ({ oldStart, lines }: Hunk): string => `${oldStart}\n${lines.join('\n')}`;

export function fileTick(ticks: Ticks, { path, leftOut }: ChangedFile): TickState {
  const tick = ticks.get(path);
  if (leftOut || tick === 'named') return tick === 'named';
  return !tick || (tick !== 'all' && 'mixed');
}

export function isHunkTicked(ticks: Ticks, path: string, hunk: Hunk): boolean {
  const tick = ticks.get(path);
  return typeof tick === 'object' ? !tick.has(keyOf(hunk)) : tick !== 'all';
}

export function overallTick(ticks: Ticks, files: ChangedFile[]): TickState {
  const states = new Set(files.map((file) => fileTick(ticks, file)));
  return states.size > 1 ? 'mixed' : ([...states][0] ?? true);
}

/** Whether the ticks ask for just what applying the whole patch would do. */
export const isWhole = (ticks: Ticks, files: ChangedFile[]): boolean =>
  files.every((file) => file.applied || fileTick(ticks, file) === !file.leftOut);

/** Unticks these files if all are ticked whole, and otherwise ticks them. */
export function toggleFiles(ticks: Ticks, files: ChangedFile[]): Ticks {
  const next = new Map(ticks);
  const wereTicked = overallTick(ticks, files) === true;
  for (const { path, leftOut } of files) {
    if (wereTicked === Boolean(leftOut)) next.delete(path);
    else next.set(path, leftOut ? 'named' : 'all');
  }
  return next;
}

/** Sets the tick of each of a file's hunks. */
export function tickHunks(
  ticks: Ticks,
  path: string,
  hunks: Hunk[],
  isTicked: (hunk: Hunk, index: number) => boolean,
): Ticks {
  const leftOut = hunks.filter((hunk, index) => !isTicked(hunk, index));
  const hasNews = hunks.some((hunk) => !hunk.applied && !leftOut.includes(hunk));
  const next = new Map(ticks).set(path, hasNews ? new Set(leftOut.map(keyOf)) : 'all');
  if (leftOut.length === 0) next.delete(path);
  return next;
}

export const toggleHunk = (ticks: Ticks, path: string, hunks: Hunk[], toggled: Hunk): Ticks =>
  tickHunks(ticks, path, hunks, (hunk) => isHunkTicked(ticks, path, hunk) !== (hunk === toggled));
