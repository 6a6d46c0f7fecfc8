import { type GitCall, gitIn, headFileOf } from '../../git/checkout.ts';
import { contentsOf } from '../../git/contents.ts';
import { involvesSubmodule } from '../../git/entries.ts';
import { type GitPath, joinFields, splitFields } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import { snapshot } from '../../git/snapshot.ts';
import { writeContents } from '../../git/writing.ts';
import type { WorktreeRow } from '../../store/worktrees.ts';
import type { State } from '../records.ts';
import { Baseline } from './baseline.ts';
import { removeResidue } from './residue.ts';

/** What is known of the files that the last run left in a worktree. */
interface Leavings {
  baseline?: Baseline;
  /** The files that differed from its index when it was given back. */
  touched?: GitPath[];
  /** That was so lately that no other is taken to differ now. */
  isFresh: boolean;
}

/** A worktree to fill. Without `leavings` it is new, and has no files. */
export interface Spare {
  worktree: WorktreeRow;
  leavings?: Leavings;
}

interface Filling {
  keep: string[];
  signal: AbortSignal;
}

/** Runs that start together have the same commit. */
let listed: { commit: string; folders: GitPath[] } | undefined;

async function foldersOf(repository: Repository, commit: string): Promise<GitPath[]> {
  const list = ['ls-tree', '-r', '-d', '-z', '--name-only', commit];
  if (listed?.commit !== commit) listed = { commit, folders: splitFields((await repository.git(list)).stdout) };
  return listed.folders;
}

const checkOut = (commit: string): string[] => ['checkout', '--quiet', '--force', '--detach', commit];

/** Takes a used worktree to a commit. Gives the outermost untracked paths that `keep` let stay. */
async function reset(
  repository: Repository,
  worktree: WorktreeRow,
  { baseline, touched, isFresh }: Leavings,
  commit: string,
  { keep, signal }: Filling,
): Promise<GitPath[]> {
  const run = (args: string[], call?: GitCall) => gitIn(worktree, repository.env, args, { signal, ...call });
  if (touched && isFresh)
    await run(['checkout-index', '-f', '--index', '-z', '--stdin'], { input: joinFields(touched) });
  else await run(checkOut(commit));
  const folders = baseline?.changedFolders(worktree) ?? (await foldersOf(repository, commit));
  const places = ['--', ...(baseline?.placesOfUntracked(worktree, folders) ?? [])];
  await run(['clean', '-ffdxq', ...keep.map((folder) => `--exclude=${folder.replace(/^\.\//, '/')}`), ...places]);
  if (await removeResidue(worktree.root, { folders, files: touched })) await run(checkOut(commit));
  if (keep.length === 0) return [];
  await run(['clean', '-ffdq', ...places]);
  const { stdout } = await run(['ls-files', '-z', '--others', '--directory', ...places]);
  return splitFields(stdout).map((path) => path.replace(/\/$/, ''));
}

/**
 * Gives a worktree exactly this state. Of what it held before, only the ignored folders in `keep` remain.
 * A plain state yields a baseline.
 */
export async function fill(
  repository: Repository,
  { worktree, leavings }: Spare,
  state: State,
  filling: Filling,
): Promise<Baseline | undefined> {
  const { keep, signal } = filling;
  const { head, ignoresCase = false } = state;
  const isPlain = state.isPlain && !worktree.converts;
  const recipe = JSON.stringify([head, keep]);
  const isKnown = isPlain && leavings?.baseline?.recipe === recipe && leavings.baseline.holdsFor(worktree);

  if (!leavings) await gitIn(worktree, repository.env, checkOut(head), { signal });
  const kept = leavings
    ? await reset(repository, worktree, isKnown ? leavings : { isFresh: false }, head, filling)
    : [];
  if (!state.isCommitted || worktree.converts) await writeUncommitted(repository, worktree, state, signal);
  // With reftable, the file says the same wherever HEAD is, so a baseline would not see it move.
  if (!isPlain || headFileOf(worktree) !== head) return undefined;
  return new Baseline(worktree, { recipe, trackedFolders: await foldersOf(repository, head), kept, ignoresCase });
}

/** Takes a worktree from its commit, as git has checked that out, to the bytes of the state's tree. */
async function writeUncommitted(
  repository: Repository,
  worktree: WorktreeRow,
  { head, tree }: State,
  signal: AbortSignal,
): Promise<void> {
  const run = (args: string[], call?: GitCall) => gitIn(worktree, repository.env, args, { signal, ...call });
  const present = worktree.converts ? (await snapshot(repository, worktree)).tree : head;
  const changes = (await repository.changes(present, tree)).filter((change) => !involvesSubmodule(change));
  if (changes.length === 0) return;
  const contents = await contentsOf(
    repository,
    worktree,
    tree,
    changes.map(({ path, after }) => [path, after]),
  );
  await writeContents(
    worktree.root,
    changes.map(({ path }) => [path, contents.get(path) ?? null]),
  );
  // This leaves the changes unstaged, with new files marked so that no ignore rule drops them from the next capture.
  await run(['update-index', '--add', '--replace', '-z', '--stdin'], { input: joinFields([...contents.keys()]) });
  await run(['reset', '--quiet', '--intent-to-add']);
}
