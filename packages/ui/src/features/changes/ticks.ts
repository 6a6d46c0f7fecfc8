import type { ChangedFile, Hunk } from '@zsw/core/contract';

/** What is left out of each file that is not ticked whole: all of it, or some of its hunks. */
export type Ticks = ReadonlyMap<string, 'all' | ReadonlySet<string>>;
type TickState = boolean | 'mixed';

/** By content, since positions shift while an agent works. A hunk that it rewrites is new work, and so is ticked. */
const keyOf = ({ oldStart, lines }: Hunk): string => `${oldStart}\n${lines.join('\n')}`;

export function fileTick(ticks: Ticks, path: string): TickState {
  const leftOut = ticks.get(path);
  return !leftOut || (leftOut !== 'all' && 'mixed');
}

export function isHunkTicked(ticks: Ticks, path: string, hunk: Hunk): boolean {
  const leftOut = ticks.get(path);
  return leftOut !== 'all' && !leftOut?.has(keyOf(hunk));
}

export function overallTick(ticks: Ticks, files: ChangedFile[]): TickState {
  const states = new Set(files.map(({ path }) => fileTick(ticks, path)));
  return states.size > 1 ? 'mixed' : ([...states][0] ?? true);
}

/** Unticks these files if all are ticked whole, and otherwise ticks them. */
export function toggleFiles(ticks: Ticks, files: ChangedFile[]): Ticks {
  const next = new Map(ticks);
  const wereTicked = overallTick(ticks, files) === true;
  for (const { path } of files) {
    if (wereTicked) next.set(path, 'all');
    else next.delete(path);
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
  const next = new Map(ticks).set(path, leftOut.length === hunks.length ? 'all' : new Set(leftOut.map(keyOf)));
  if (leftOut.length === 0) next.delete(path);
  return next;
}

export const toggleHunk = (ticks: Ticks, path: string, hunks: Hunk[], toggled: Hunk): Ticks =>
  tickHunks(ticks, path, hunks, (hunk) => isHunkTicked(ticks, path, hunk) !== (hunk === toggled));
