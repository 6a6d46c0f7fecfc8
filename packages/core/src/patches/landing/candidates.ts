import { type ApplyRequest, ZswError } from '../../contract/index.ts';
import { diffStats, type FileStats, namesOf } from '../../git/diff-stats.ts';
import { isRegular, MODES, pathsOf, type TreeEntry } from '../../git/entries.ts';
import { blobWithHunks, diffOf, parseHunks } from '../../git/hunks.ts';
import { CONFLICT_MARKER, withFilesOf } from '../../git/merges.ts';
import { displayPath, foldersAbove, type GitPath, isWithin, toGitPath } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import { namePaths } from '../../system/name-paths.ts';
import type { PatchRecord } from '../records.ts';
import type { Candidate } from './combine.ts';
import type { UncommittedWork } from './uncommitted.ts';

export type Selection = Pick<ApplyRequest, 'paths' | 'hunks'>;

/** A patch at one version. `applied` is as in {@link PatchRecord}. */
export interface Offer extends Pick<PatchRecord, 'applied' | 'conflicts' | 'redone'> {
  id: string;
  base: string;
  version: string;
  uncommitted: UncommittedWork;
}

const EVERYTHING = '.';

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
  applied: Map<GitPath, TreeEntry>,
  { path, indexes }: NonNullable<Selection['hunks']>[number],
): Promise<[GitPath, TreeEntry][]> {
  const hunks = file && !file.binary ? parseHunks(await diffOf(repository, file)) : [];
  if (!file || indexes.some((index) => index >= hunks.length)) {
    throw new ZswError('invalid_input', `${path} has no such hunk in this patch.`, 'Look at the changes again.');
  }
  const chosen = hunks.filter((_, index) => indexes.includes(index));
  const sides = { ...file, applied: applied.get(file.path) ?? file.before };
  const entry =
    chosen.length < hunks.length ? { ...file.after, id: await blobWithHunks(repository, sides, chosen) } : file.after;
  const entries: [GitPath, TreeEntry][] = [[file.path, entry]];
  return file.oldPath ? [[file.oldPath, { ...file.before, mode: MODES.absent }], ...entries] : entries;
}

/** `applied` with the selected parts of the version added. */
async function select(
  repository: Repository,
  { base, applied, version }: Offer,
  { paths = [], hunks = [] }: Selection,
): Promise<string> {
  const files = await diffStats(repository, base, version);
  const byName = new Map(files.map((file) => [displayPath(file.path), file]));
  const entries: [GitPath, TreeEntry][] = [];
  const changed = hunks.length > 0 ? await repository.changes(base, applied) : [];
  const present = new Map(changed.map(({ path, after }) => [path, after]));
  for (const choice of hunks) {
    entries.push(...(await entriesWithHunks(repository, byName.get(choice.path), present, choice)));
  }
  const places = new Set(paths.map(placeOf));
  const whole = places.union(new Set(files.filter((file) => isChosen(file, places)).flatMap(namesOf)));
  return withFilesOf(repository, await repository.edit(applied, entries), version, (path) => isWithin(path, whole));
}

/** Of the conflicts that a redo left, those that still stand in the files that change between two trees. */
export async function unsettled(
  repository: Repository,
  from: string,
  to: string,
  { conflicts, redone }: Pick<Offer, 'conflicts' | 'redone'>,
): Promise<{ marked: GitPath[]; unmarked: GitPath[] }> {
  const changes = conflicts.length > 0 || redone ? await repository.changes(from, to) : [];
  const files = changes.filter(({ path, after }) => isRegular(after) && conflicts.includes(path));
  const blobs = await repository.readBlobs(files.map(({ after }) => after.id));
  const touched = new Set(redone ? pathsOf(await repository.changes(redone.tree, to)) : []);
  return {
    marked: pathsOf(files.filter((_, index) => CONFLICT_MARKER.test(blobs[index]?.toString('latin1') ?? ''))),
    unmarked: pathsOf(changes).filter((path) => redone?.unmarked.includes(path) && !touched.has(path)),
  };
}

/** The part of a patch that is selected and is not in the checkout yet. */
export async function candidateFor(
  repository: Repository,
  offer: Offer,
  selection: Selection = {},
): Promise<Candidate> {
  const { id, applied: from } = offer;
  const { paths = [], hunks = [] } = selection;
  const named = [...paths, ...pathsOf(hunks)];
  const isWhole = named.length === 0 || paths.includes(EVERYTHING);
  const { tree: version, leftOut, conflicts } = await offer.uncommitted.spare(offer.version, from, named);
  const to = isWhole ? version : await select(repository, { ...offer, version }, selection);
  const { marked, unmarked } = await unsettled(repository, from, to, offer);
  const places = new Set(paths.map(placeOf));
  const isSelected = (path: GitPath): boolean => isWhole || isWithin(path, places);
  // To name a file that has no markers is to choose the agent's side.
  const unchosen = unmarked.filter((path) => !named.includes(displayPath(path)));
  return {
    id,
    from,
    to,
    conflicts: [...new Set([...conflicts.filter(isSelected), ...marked, ...unchosen])],
    leftOut: leftOut.filter(isSelected),
  };
}
