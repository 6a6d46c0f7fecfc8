import { type ApplyRequest, ZswError } from '../../contract/index.ts';
import { diffStats, type FileStats } from '../../git/diff-stats.ts';
import { isRegular, MODES, pathsOf, type TreeEntry } from '../../git/entries.ts';
import { blobWithHunks, diffOf, parseHunks } from '../../git/hunks.ts';
import { displayPath, foldersAbove, type GitPath, isWithin, toGitPath } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import { namePaths } from '../../system/name-paths.ts';
import type { PatchRecord } from '../records.ts';
import type { Candidate } from './combine.ts';

export type Selection = Pick<ApplyRequest, 'paths' | 'hunks'>;

/** A patch at one version. `applied` is as in {@link PatchRecord}. */
export interface Offer extends Pick<PatchRecord, 'applied' | 'conflicts'> {
  id: string;
  base: string;
  version: string;
}

const EVERYTHING = '.';
const CONFLICT_MARKER = /^(<{7}|>{7}) [0-9a-f]{40}/m;

const namesOf = ({ path, oldPath }: FileStats): GitPath[] => (oldPath ? [path, oldPath] : [path]);
/** By way of the displayed name, so that a name that is not UTF-8 can be chosen too. */
const isChosen = (file: FileStats, places: Set<GitPath>): boolean =>
  namesOf(file).some((name) => isWithin(toGitPath(displayPath(name)), places));
const placeOf = (path: string): GitPath => toGitPath(path.replace(/\/+$/, ''));

export async function assertPathsMatch(
  repository: Repository,
  offers: Pick<Offer, 'base' | 'version'>[],
  paths: string[],
): Promise<void> {
  const files: FileStats[][] = [];
  for (const { base, version } of offers) files.push(await diffStats(repository, base, version));
  const names = files.flat().flatMap(namesOf).map(displayPath);
  const places = new Set([EVERYTHING, ...names, ...names.flatMap(foldersAbove)]);
  const unmatched = paths.filter((path) => !places.has(displayPath(placeOf(path))));
  if (unmatched.length === 0) return;
  const remedy = `Choose from ${namePaths(names)}.`;
  throw new ZswError('invalid_input', `The patch changes nothing at ${namePaths(unmatched)}.`, remedy);
}

async function entriesWithHunks(
  repository: Repository,
  file: FileStats | undefined,
  { path, indexes }: NonNullable<Selection['hunks']>[number],
): Promise<[GitPath, TreeEntry][]> {
  const hunks = file && !file.binary ? parseHunks(await diffOf(repository, file)) : [];
  if (!file || indexes.some((index) => index >= hunks.length)) {
    throw new ZswError('invalid_input', `${path} has no such hunk in this patch.`, 'Look at the changes again.');
  }
  const chosen = hunks.filter((_, index) => indexes.includes(index));
  const entry =
    chosen.length < hunks.length ? { ...file.after, id: await blobWithHunks(repository, file, chosen) } : file.after;
  const entries: [GitPath, TreeEntry][] = [[file.path, entry]];
  return file.oldPath ? [[file.oldPath, { ...file.before, mode: MODES.absent }], ...entries] : entries;
}

/** `applied` with the selected parts of the version added. */
async function select(
  repository: Repository,
  { base, applied, version }: Offer,
  { paths = [], hunks = [] }: Selection,
) {
  const files = await diffStats(repository, base, version);
  const byName = new Map(files.map((file) => [displayPath(file.path), file]));
  const entries: [GitPath, TreeEntry][] = [];
  for (const choice of hunks) entries.push(...(await entriesWithHunks(repository, byName.get(choice.path), choice)));
  const withHunks = await repository.merge(base, applied, await repository.edit(base, entries));

  const places = new Set(paths.map(placeOf));
  const whole = places.union(new Set(files.filter((file) => isChosen(file, places)).flatMap(namesOf)));
  const rest = (await repository.changes(withHunks.tree, version)).filter(({ path }) => isWithin(path, whole));
  const tree = await repository.edit(
    withHunks.tree,
    rest.map(({ path, after }) => [path, after]),
  );
  return { tree, conflicts: withHunks.conflicts };
}

/** Of the files that a redo left markers in, those that still have them. */
async function unsettled(repository: Repository, from: string, to: string, paths: GitPath[]): Promise<GitPath[]> {
  if (paths.length === 0) return [];
  const files = (await repository.changes(from, to)).filter(
    ({ path, after }) => isRegular(after) && paths.includes(path),
  );
  const blobs = await repository.readBlobs(files.map(({ after }) => after.id));
  return files
    .filter((_, index) => CONFLICT_MARKER.test(blobs[index]?.toString('latin1') ?? ''))
    .map(({ path }) => path);
}

/** `applied`, less the files that the user has since put back as they were, with `git restore` or the like. */
async function stillApplied(repository: Repository, { base, applied }: Offer, checkoutTree: string): Promise<string> {
  if (applied === base) return applied;
  const differing = new Set(pathsOf(await repository.changes(base, checkoutTree)));
  const reverted = (await repository.changes(base, applied)).filter(({ path }) => !differing.has(path));
  return repository.edit(
    applied,
    reverted.map(({ path, before }) => [path, before]),
  );
}

/** The part of a patch that is selected and is not in the checkout yet. */
export async function candidateFor(
  repository: Repository,
  offer: Offer,
  checkoutTree: string,
  selection: Selection = {},
): Promise<Candidate> {
  // With nothing new to bring, applying again can only mean bringing back what was reverted.
  const from = offer.applied === offer.version ? await stillApplied(repository, offer, checkoutTree) : offer.applied;
  const { tree: to, conflicts } =
    (selection.paths || selection.hunks) && !selection.paths?.includes(EVERYTHING)
      ? await select(repository, { ...offer, applied: from }, selection)
      : { tree: offer.version, conflicts: [] };
  return {
    id: offer.id,
    from,
    to,
    conflicts: [...conflicts, ...(await unsettled(repository, from, to, offer.conflicts))],
  };
}
