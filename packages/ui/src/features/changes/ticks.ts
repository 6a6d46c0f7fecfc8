import type { ChangedFile, Hunk } from '@zsw/core/contract';

/** The hunks that are still ticked, for each file that is not ticked whole. */
export type Ticks = ReadonlyMap<string, ReadonlySet<string>>;
type TickState = boolean | 'mixed';

/** By content, since positions shift while an agent works. A hunk that it rewrites loses its tick. */
const keyOf = ({ oldStart, lines }: Hunk): string => `${oldStart}\n${lines.join('\n')}`;

export function fileTick(ticks: Ticks, path: string): TickState {
  const hunks = ticks.get(path);
  return !hunks || (hunks.size > 0 && 'mixed');
}

export const isHunkTicked = (ticks: Ticks, path: string, hunk: Hunk): boolean =>
  ticks.get(path)?.has(keyOf(hunk)) ?? true;

export function overallTick(ticks: Ticks, files: ChangedFile[]): TickState {
  const states = new Set(files.map(({ path }) => fileTick(ticks, path)));
  return states.size > 1 ? 'mixed' : ([...states][0] ?? true);
}

/** Unticks these files if all are ticked whole, and otherwise ticks them. */
export function toggleFiles(ticks: Ticks, files: ChangedFile[]): Ticks {
  const next = new Map(ticks);
  const wereTicked = overallTick(ticks, files) === true;
  for (const { path } of files) {
    if (wereTicked) next.set(path, new Set());
    else next.delete(path);
  }
  return next;
}

export function toggleHunk(ticks: Ticks, path: string, hunks: Hunk[], toggled: Hunk): Ticks {
  const ticked = hunks.filter((hunk) => isHunkTicked(ticks, path, hunk) !== (hunk === toggled));
  const next = new Map(ticks).set(path, new Set(ticked.map(keyOf)));
  if (ticked.length === hunks.length) next.delete(path);
  return next;
}
