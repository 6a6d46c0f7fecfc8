import type { GitCall } from '../../git/checkout.ts';
import { contentsOf } from '../../git/contents.ts';
import { involvesSubmodule } from '../../git/entries.ts';
import { joinFields } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import { snapshot } from '../../git/snapshot.ts';
import { writeContents } from '../../git/writing.ts';
import { hideFromGit } from '../../machines/local/workspaces/dependencies/index.ts';
import { linkToGitFolder, writeGitFolders } from '../../machines/local/workspaces/git-folders.ts';
import { NO_OWN_REFS } from '../../machines/local/workspaces/refs.ts';
import { resetFiles } from '../../machines/local/workspaces/reset.ts';
import type { WorktreeRow } from '../../store/worktrees.ts';
import type { State } from '../records.ts';

interface Filling {
  keep: string[];
  /** What comes along from the source. It is left for `bringAlong` to bring up to date. Both are lines of a .gitignore. */
  brought: string[];
  signal: AbortSignal;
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
  const worktree = await writeGitFolders(taken, repository, head, refs);
  linkToGitFolder(worktree);
  hideFromGit(worktree, filling.brought);
  const isFromScratch = Boolean(state.isAsCheckedOut && worktree.converts);
  await resetFiles(repository, worktree, {
    head,
    isFromScratch,
    clean: () => clean(repository, worktree, filling),
    signal,
  });
  const differsFromHead = !state.isAsCheckedOut && (!state.isCommitted || worktree.converts);
  if (differsFromHead) await writeUncommitted(repository, worktree, state, signal);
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
