import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { GitCall } from '../../git/checkout.ts';
import { contentsOf } from '../../git/contents.ts';
import { involvesSubmodule } from '../../git/entries.ts';
import { type GitPath, joinFields, splitFields } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import { copyIndex, snapshot } from '../../git/snapshot.ts';
import { writeContents } from '../../git/writing.ts';
import { hideFromGit } from '../../machines/local/workspaces/dependencies/index.ts';
import { linkToGitFolder, writeGitFolders } from '../../machines/local/workspaces/git-folders.ts';
import { NO_OWN_REFS } from '../../machines/local/workspaces/refs.ts';
import type { WorktreeRow } from '../../store/worktrees.ts';
import type { State } from '../records.ts';
import { removeResidue } from './residue.ts';

interface Filling {
  keep: string[];
  /** What comes along from the source. It is left for `bringAlong` to bring up to date. Both are lines of a .gitignore. */
  brought: string[];
  signal: AbortSignal;
}

/** Runs that start together have the same commit. */
let listed: { commit: string; folders: GitPath[] } | undefined;

async function foldersOf(repository: Repository, commit: string): Promise<GitPath[]> {
  const list = ['ls-tree', '-r', '-d', '-z', '--name-only', commit];
  if (listed?.commit !== commit) listed = { commit, folders: splitFields((await repository.git(list)).stdout) };
  return listed.folders;
}

/** Removes what the last run left besides the tracked files, but for what is kept or brought along. */
async function clean(repository: Repository, worktree: WorktreeRow, filling: Filling): Promise<void> {
  const { keep, brought, signal } = filling;
  const run = (args: string[]) => repository.gitIn(worktree, args, { signal });
  await run(['clean', '-ffdxq', ...[...keep, ...brought].map((pattern) => `--exclude=${pattern}`)]);
  if (keep.length > 0) await run(['clean', '-ffdq']);
}

/** Gives a worktree exactly this state. Of what it held before, only ignored files that are kept or brought remain. */
export async function fill(
  repository: Repository,
  taken: WorktreeRow,
  state: State,
  filling: Filling,
): Promise<WorktreeRow> {
  const { signal } = filling;
  const { head, refs = NO_OWN_REFS } = state;
  const isUsed = readdirSync(taken.root).length > 0;
  const worktree = await writeGitFolders(taken, repository, head, refs);
  linkToGitFolder(worktree);
  hideFromGit(worktree, filling.brought);
  const checkOut = () => repository.gitIn(worktree, ['read-tree', '--reset', '-u', head], { signal });
  // The last run's index could hide a change. This one is from before that run, and spares writing every file.
  const [index, saved] = [join(worktree.gitDir, 'index'), join(worktree.folder, 'index')];
  // Git converts a file only as it writes it. With no index, cleaning takes every file, and the last run's attributes.
  if (state.isAsCheckedOut && worktree.converts) await clean(repository, worktree, filling);
  else await copyIndex(saved, index);
  await checkOut();
  if (isUsed) {
    await clean(repository, worktree, filling);
    if (await removeResidue(worktree.root, await foldersOf(repository, head))) await checkOut();
  }
  const differsFromHead = !state.isAsCheckedOut && (!state.isCommitted || worktree.converts);
  if (differsFromHead) await writeUncommitted(repository, worktree, state, signal);
  await copyIndex(index, saved);
  return worktree;
}

/** Takes a worktree from its commit, as git has checked that out, to the bytes of the state's tree. */
async function writeUncommitted(
  repository: Repository,
  worktree: WorktreeRow,
  { head, tree }: State,
  signal: AbortSignal,
): Promise<void> {
  const run = (args: string[], call?: GitCall) => repository.gitIn(worktree, args, { signal, ...call });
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
