import type { CallInput, Changes, Hunk } from '@zsw/core/contract';
import { ZswError } from '@zsw/core/contract/errors';
import { call } from '../../host/bridge.ts';
import { t } from './messages.ts';
import { fileTick, isHunkTicked, isWhole, type Ticks, tickHunks } from './ticks.ts';

/** `version` is what the user saw, which is what they get even if the agent has gone on since. */
export type Selection = Pick<CallInput<'patches.apply'>, 'version' | 'paths' | 'hunks'>;

async function hunksOf(id: string, { from, to }: Changes, path: string): Promise<Hunk[]> {
  const diff = await call('patches.diff', { id, from, to, path });
  return diff.kind === 'text' ? diff.hunks : [];
}

/** To the host, naming a file whose conflict has no markers is choosing the agent's side, which no tick means. */
async function assertNoSideChosen(id: string, paths: string[]): Promise<void> {
  const conflicts = await call('patches.conflicts', { id });
  const named = conflicts.find(({ path, canBeChosen }) => canBeChosen && paths.includes(path));
  if (named) throw new ZswError('patch_conflict', t('conflict', { files: named.path }), t('untickOrChoose'));
}

export async function selectionOf(id: string, changes: Changes, ticks: Ticks): Promise<Selection> {
  const { to, files } = changes;
  if (isWhole(ticks, files)) return { version: to };
  const paths: string[] = [];
  const hunks: Selection['hunks'] = [];
  for (const file of files) {
    const { path } = file;
    if (fileTick(ticks, file) === true) paths.push(path);
    if (fileTick(ticks, file) !== 'mixed') continue;
    const all = await hunksOf(id, changes, path);
    const indexes = all.flatMap((hunk, index) => (isHunkTicked(ticks, path, hunk) ? [index] : []));
    if (indexes.length > 0) hunks.push({ path, indexes });
  }
  // To the host, no selection means everything.
  if (paths.length + hunks.length === 0) throw new ZswError('invalid_input', t('nothingTicked'), t('tickSomething'));
  await assertNoSideChosen(id, paths);
  return { version: to, ...(paths.length > 0 && { paths }), ...(hunks.length > 0 && { hunks }) };
}

/** The reverse of `selectionOf`. The command line may have named a folder. */
export async function ticksOf(id: string, changes: Changes, { paths = [], hunks = [] }: Selection): Promise<Ticks> {
  const places = new Set(paths.map((path) => path.replace(/\/+$/, '')));
  const isChosen = (path: string): boolean =>
    places.has(path) || (path.includes('/') ? isChosen(path.slice(0, path.lastIndexOf('/'))) : places.has('.'));
  const unticked = changes.files.filter(({ path, oldPath }) => !isChosen(path) && !(oldPath && isChosen(oldPath)));
  const named = changes.files.filter((file) => file.leftOut && places.has(file.path));
  let ticks: Ticks = new Map<string, 'all' | 'named'>([
    ...unticked.map(({ path }) => [path, 'all'] as const),
    ...named.map(({ path }) => [path, 'named'] as const),
  ]);
  for (const { path, indexes } of hunks) {
    ticks = tickHunks(ticks, path, await hunksOf(id, changes, path), (_, index) => indexes.includes(index));
  }
  return ticks;
}

/** Forgets the files and hunks that the agent has since rewritten or taken back. */
export async function stillInPatch(id: string, changes: Changes, ticks: Ticks): Promise<Ticks> {
  const paths = new Set(changes.files.map(({ path }) => path));
  let kept: Ticks = new Map([...ticks].filter(([path]) => paths.has(path)));
  for (const { path } of changes.files.filter((file) => fileTick(ticks, file) === 'mixed')) {
    kept = tickHunks(kept, path, await hunksOf(id, changes, path), (hunk) => isHunkTicked(ticks, path, hunk));
  }
  return kept;
}
