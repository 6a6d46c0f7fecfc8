import type { Rejection } from '../../contract/index.ts';
import { deletedBy, type TreeChange } from '../../git/entries.ts';
import { displayPath, type GitPath } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import { obstaclesTo } from './on-disk.ts';

/** A change that is up for landing: whatever leads from one tree to another. */
export interface Candidate {
  id: string;
  from: string;
  to: string;
  /** Conflicts that are known before any merge. */
  conflicts: GitPath[];
  /** Files whose change was taken out of `to`, because it removes the user's uncommitted work. */
  leftOut?: GitPath[];
}

export interface Step {
  candidate: Candidate;
  before: string;
  after: string;
  changes: TreeChange[];
}

export interface Combination {
  tree: string;
  steps: Step[];
  rejected: Rejection[];
}

/** Where candidates land. Without a `root` the tree is bound for a branch, and no file can be in the way. */
export interface Ground {
  repository: Repository;
  tree: string;
  root: string | null;
}

/** Merges each candidate in turn, leaving out those that do not fit. Nothing is written. */
export async function combine({ repository, tree, root }: Ground, candidates: Candidate[]): Promise<Combination> {
  const combination: Combination = { tree, steps: [], rejected: [] };
  let leaving = new Set<GitPath>();
  for (const candidate of candidates) {
    const reject = (reason: Rejection['reason'], paths: GitPath[]) =>
      combination.rejected.push({ id: candidate.id, reason, files: paths.map(displayPath) });
    const before = combination.tree;
    const { tree: after, conflicts } =
      candidate.conflicts.length > 0
        ? { tree: before, conflicts: candidate.conflicts }
        : await repository.merge(candidate.from, before, candidate.to);
    if (conflicts.length > 0) {
      reject('conflict', conflicts);
      continue;
    }
    const changes = await repository.changes(before, after);
    const leavingWithThis = leaving.union(new Set(deletedBy(changes)));
    const obstacles = root === null ? [] : await obstaclesTo(root, changes, leavingWithThis);
    if (obstacles.length > 0) {
      reject('in-the-way', obstacles);
      continue;
    }
    leaving = leavingWithThis;
    combination.tree = after;
    combination.steps.push({ candidate, before, after, changes });
  }
  return combination;
}
