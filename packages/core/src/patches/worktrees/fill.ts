import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { WorktreeRow } from '../../store/worktrees.ts';
import { type GitCall, gitIn } from '../git/checkout.ts';
import { contentsOf } from '../git/contents.ts';
import { blockerAbove } from '../git/disk.ts';
import { writeContents } from '../git/writing.ts';
import { type GitPath, joinFields, onDisk, splitFields } from '../git/paths.ts';
import { MODES, type Repository } from '../git/repository.ts';
import { snapshot } from '../git/snapshot.ts';
import type { State } from '../records.ts';
import { Baseline } from './baseline.ts';

/** A worktree to fill, and what is known of the files in it. */
export interface Spare {
  worktree: WorktreeRow;
  baseline?: Baseline;
  /** All the files that differ from its index. */
  touched?: GitPath[];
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

/** Git never looks at a `.git` in a tracked folder, so cleaning leaves what `git init` made there. */
async function removeInnerGitFolders(root: string, folders: GitPath[]): Promise<void> {
  const found = folders.map((folder) => `${folder}/.git`).filter((path) => existsSync(onDisk(root, path)));
  for (const path of found) if (!blockerAbove(root, path)) await rm(onDisk(root, path), { recursive: true });
}

/**
 * Gives a worktree exactly this state. Of what it held before, only the ignored folders in `keep` remain.
 * A plain state yields a baseline.
 */
export async function fill(
  repository: Repository,
  { worktree, baseline, touched }: Spare,
  state: State,
  { keep, signal }: Filling,
): Promise<Baseline | undefined> {
  const run = (args: string[], call?: GitCall) => gitIn(worktree, repository.env, args, { signal, ...call });
  const isPlain = state.isPlain && !worktree.converts;
  const recipe = JSON.stringify([state.head, keep]);
  const known = isPlain && baseline?.recipe === recipe && baseline.holdsFor(worktree) ? baseline : undefined;

  if (known && touched) await run(['checkout-index', '-f', '--index', '-z', '--stdin'], { input: joinFields(touched) });
  else await run(['checkout', '--quiet', '--force', '--detach', state.head]);
  const places = ['--', ...(known?.placesOfAdditions(worktree) ?? [])];
  await run(['clean', '-ffdxq', ...keep.map((folder) => `--exclude=${folder.replace(/^\.\//, '/')}`), ...places]);
  if (keep.length > 0) await run(['clean', '-ffdq', ...places]);
  const folders = await foldersOf(repository, state.head);
  await removeInnerGitFolders(worktree.root, folders);

  if (!state.isCommitted || worktree.converts) await writeUncommitted(repository, worktree, state, signal);
  return isPlain ? new Baseline(worktree, recipe, folders) : undefined;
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
  const changes = (await repository.changes(present, tree)).filter(({ before, after }) =>
    [before, after].every(({ mode }) => mode !== MODES.submodule),
  );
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
