import type { Environment } from '../../contract/index.ts';
import { pathsOf } from '../../git/entries.ts';
import { mergeOr, withFilesOf } from '../../git/merges.ts';
import { displayPath, foldersAbove } from '../../git/paths.ts';
import type { PatchRecords } from '../records.ts';
import type { Worktrees } from '../worktrees/index.ts';
import { Batch } from './batch.ts';
import { type Offer, unsettled } from './candidates.ts';

export interface Redo {
  conflicts: string[];
  /** For the agent. Null if its work moved over cleanly. */
  instructions: string | null;
}

const instructionsFor = (conflicts: string[], earlier: string): string =>
  [
    'The project has changed since you started. Your directory now holds its current files, with your changes merged in.',
    `These files conflict:\n${conflicts.map((path) => `- ${JSON.stringify(path)}`).join('\n')}`,
    "Between conflict markers, the project's text comes first and yours second. A listed file without markers is binary, " +
      "or was deleted or moved on one side: it is as you had it, and `git show HEAD:PATH` prints the project's. " +
      `If you leave it so, the user has to choose. \`git show ${earlier}:PATH\` prints your earlier version of a file.`,
    "Settle each conflict so that the project's changes and your task are both kept, and remove the markers.",
  ].join('\n\n');

/**
 * Moves a run onto the checkout as it is now, with what is pending of its patch merged on top.
 * The new base is the checkout less what was applied, so that the patch still holds all of the work after an undo.
 */
export function moveOntoCheckout(
  records: PatchRecords,
  worktrees: Worktrees,
  id: string,
  env: Environment,
): Promise<Redo> {
  return worktrees.afterRelease(id, env, async () => {
    const batch = new Batch(records, worktrees, [id], env);
    const { repository } = batch;
    const { base: files, converts, nested, uncommittedIn } = await batch.read();
    const { result, moves = [] } = records.captured(id);
    const offer = batch.offers()[0] as Offer;
    const { tree: version, conflicts: blind } = await offer.uncommitted.spare(offer.version, offer.applied);
    const [merge, base, standing] = await Promise.all([
      repository.merge(offer.applied, files.tree, version),
      mergeOr(repository, [offer.applied, files.tree, offer.base], offer.base),
      unsettled(repository, offer.applied, version, offer),
    ]);
    const suspects = [...new Set([...standing.marked, ...standing.unmarked, ...blind, ...merge.conflicts])];
    const { marked } = await unsettled(repository, files.tree, merge.tree, { conflicts: suspects });
    const unmarked = suspects.filter((path) => !marked.includes(path));
    // Where git can write no markers it keeps the user's side, and the agent's would drop out of the patch.
    const folders = new Set(pathsOf(await repository.changes(merge.tree, offer.version)).flatMap(foldersAbove));
    const tree = await withFilesOf(
      repository,
      merge.tree,
      offer.version,
      (path) => unmarked.includes(path) && !folders.has(path),
    );
    const earlier = await repository.commit(result.tree, [result.head], `Result of ${id} before a redo`);
    await repository.pin(id, { [`earlier/${earlier}`]: earlier });
    await repository.pinTrees(id, [offer.applied, files.head, files.tree, tree]);
    const isUntouched = base.tree === files.tree;
    await records.saveResult(id, repository, {
      base: isUntouched ? files : { head: files.head, tree: base.tree },
      baseRef: undefined,
      uncommittedIn,
      converts,
      nested,
      result: { head: files.head, tree, refs: result.refs },
      applied: files.tree,
      carried: isUntouched ? undefined : files.tree,
      conflicts: marked,
      redone: { tree, unmarked },
      moves: [...moves, [offer.applied, files.tree]],
    });
    const conflicts = suspects.map(displayPath);
    return { conflicts, instructions: conflicts.length > 0 ? instructionsFor(conflicts, earlier) : null };
  });
}
