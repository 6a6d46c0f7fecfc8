import { isAbsolute, join, relative } from 'node:path';
import { type Checkout, gitIn } from '../../git/checkout.ts';
import { filteredAmong, withFilesReread } from '../../git/conversions.ts';
import { fileAt } from '../../git/disk.ts';
import { involvesSubmodule, isRegular, MODES, pathsOf, type TreeChange, type TreeEntry } from '../../git/entries.ts';
import { paced } from '../../git/paced.ts';
import { displayPath, type GitPath, joinFields, splitFields } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import { type Snapshot, snapshot } from '../../git/snapshot.ts';
import { broughtAlong } from '../../machines/local/workspaces/dependencies/index.ts';
import { hasChanged, type Submodule } from '../../machines/local/workspaces/submodules.ts';
import type { Workspace } from '../../system/workspace.ts';

/** What zsw put in a worktree besides the repository's own files. */
export interface Furnishings {
  /** What 2.3 copied in, where it made the worktree. */
  included?: GitPath[];
  submodules: Submodule[];
}

export interface Work {
  tree: string;
  /** From the base to that tree. */
  changes: TreeChange[];
  /** Nested repositories and unreadable folders, with changes that the tree cannot hold. */
  uncaptured: GitPath[];
  snapshot: Snapshot;
}

/** New links out of the worktree that stand in for an ignored folder. To git, `node_modules/` matches no symlink. */
async function linksToIgnoredFolders(
  repository: Repository,
  worktree: Checkout,
  changes: TreeChange[],
): Promise<GitPath[]> {
  const links = changes.filter(({ before, after }) => before.mode === MODES.absent && after.mode === MODES.link);
  const targets = await repository.readBlobs(links.map(({ after }) => after.id));
  const outward = links.filter(({ path }, index) => {
    const target = String(targets[index]);
    return isAbsolute(target) || relative('.', join(displayPath(path), '..', target)).startsWith('..');
  });
  if (outward.length === 0) return [];
  return repository.withIndex(async (variables) => {
    const input = joinFields(outward.map(({ path, after }) => `${MODES.file} ${after.id}\t${path}/probe`));
    await repository.git(['update-index', '-z', '--index-info'], { variables, input });
    const ignored = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];
    const { stdout } = await gitIn(worktree, repository.env, ignored, { variables });
    return splitFields(stdout).map((path) => path.slice(0, -'/probe'.length));
  });
}

/** The agent may have staged a file under settings of its own, which converted it. */
async function withStagedReread(
  repository: Repository,
  worktree: Checkout,
  taken: Snapshot,
  changes: TreeChange[],
): Promise<string> {
  const staged = new Map<GitPath, TreeEntry>();
  for await (const { path, after } of paced(changes)) {
    if (isRegular(after) && !taken.read.has(path) && fileAt(worktree.root, path)) staged.set(path, after);
  }
  const names = taken.converts ? await filteredAmong(worktree, repository.env, [...staged.keys()]) : new Set();
  const having = (filter: boolean) => new Map([...staged].filter(([path]) => names.has(path) === filter));
  const tree = await withFilesReread(repository, worktree, taken.tree, having(false));
  return withFilesReread(repository, worktree, tree, having(true), []);
}

/** The files of a worktree, less what does not belong in a patch. */
export async function readWork(
  repository: Repository,
  worktree: Workspace,
  base: string,
  { included = [], submodules }: Furnishings,
): Promise<Work> {
  const taken = await snapshot(repository, worktree, { doubtsTimes: true, listsOthers: true });
  const indexed = await repository.changes(base, taken.tree);
  const tree = await withStagedReread(repository, worktree, taken, indexed);
  const changes = tree === taken.tree ? indexed : await repository.changes(base, tree);
  const gitlinks = pathsOf(changes.filter(involvesSubmodule));
  const brought = broughtAlong(worktree, pathsOf(changes.filter(({ before }) => before.mode === MODES.absent)));
  const links = await linksToIgnoredFolders(repository, worktree, changes);
  const left = new Set([...included, ...brought, ...gitlinks, ...links]);

  const uncaptured = new Set([...taken.nested, ...taken.unreadable, ...gitlinks]);
  for (const submodule of submodules) {
    if (await hasChanged(submodule, repository.env)) uncaptured.add(submodule.path);
    else if (!gitlinks.includes(submodule.path)) uncaptured.delete(submodule.path);
  }
  return {
    tree: await repository.edit(
      tree,
      changes.filter(({ path }) => left.has(path)).map(({ path, before }) => [path, before]),
    ),
    changes: changes.filter(({ path }) => !left.has(path)),
    uncaptured: [...uncaptured],
    snapshot: taken,
  };
}
