import type { ConflictHunk } from '../contract/index.ts';
import { type GitPath, isWithin } from './paths.ts';
import type { Repository } from './repository.ts';

/** Git sets a file that collides with a folder aside, under a name that ends in its side's commit. */
const SET_ASIDE = /~[0-9a-f]{40,64}$/;
/** The sides of zsw's merges are named by their commits, which tells its markers from any that a file had before. */
export const CONFLICT_MARKER = /^(<{7}|>{7}) [0-9a-f]{40}/m;

/** `tree`, with the chosen paths as they are in `source`. */
export async function withFilesOf(
  repository: Repository,
  tree: string,
  source: string,
  isChosen: (path: GitPath) => boolean,
): Promise<string> {
  const changes = (await repository.changes(tree, source)).filter(({ path }) => isChosen(path));
  return repository.edit(
    tree,
    changes.map(({ path, after }) => [path, after]),
  );
}

/** A merge without markers: each file that conflicts is taken from `fallback`. */
export async function mergeOr(
  repository: Repository,
  [base, ours, theirs]: [string, string, string],
  fallback: string,
): Promise<{ tree: string; conflicts: Set<GitPath> }> {
  const merge = await repository.merge(base, ours, theirs);
  const conflicts = new Set(merge.conflicts);
  if (conflicts.size === 0) return { tree: merge.tree, conflicts };
  const conflicted = (path: GitPath): boolean => isWithin(path.replace(SET_ASIDE, ''), conflicts);
  return { tree: await withFilesOf(repository, merge.tree, fallback, conflicted), conflicts };
}

/** Reads the markers of a merge whose first side is the user's. */
export function conflictHunksIn(text: string): ConflictHunk[] {
  const hunks: ConflictHunk[] = [];
  let side: 'yours' | 'base' | 'agents' | null = null;
  let line = 1;
  for (const each of text.split(/\r?\n/)) {
    if (CONFLICT_MARKER.test(each)) {
      side = each.startsWith('<') ? 'yours' : null;
      if (side) hunks.push({ line, yours: [], agents: [] });
    } else if (side === 'yours' && /^\|{7} /.test(each)) side = 'base';
    else if (side && side !== 'agents' && each === '=======') side = 'agents';
    else {
      if (side === 'yours' || side === 'agents') hunks.at(-1)?.[side].push(each);
      if (side === 'yours' || !side) line++;
    }
  }
  return hunks;
}
