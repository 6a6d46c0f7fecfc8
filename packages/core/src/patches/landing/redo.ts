import type { Environment } from '../../contract/index.ts';
import { displayPath } from '../../git/paths.ts';
import type { PatchRecords } from '../records.ts';
import type { Worktrees } from '../worktrees/index.ts';
import { Batch } from './batch.ts';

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
      `or was deleted or moved on one side. \`git show ${earlier}:PATH\` prints your earlier version of a file.`,
    "Settle each conflict so that the project's changes and your task are both kept, and remove the markers.",
  ].join('\n\n');

/** Makes the checkout as it is now the base of a run, with what is pending of its patch merged on top. */
export function moveOntoCheckout(
  records: PatchRecords,
  worktrees: Worktrees,
  id: string,
  env: Environment,
): Promise<Redo> {
  return worktrees.afterRelease(id, env, async () => {
    const batch = new Batch(records, worktrees, [id], env);
    const { repository } = batch;
    const { applied, result, conflicts: unsettled } = records.captured(id);
    const { base, converts, nested } = await batch.read();
    const merge = await repository.merge(applied, base.tree, result.tree);
    const earlier = await repository.commit(result.tree, [result.head], `Result of ${id} before a redo`);
    await repository.pin(id, { [`earlier/${earlier}`]: earlier });
    await records.saveResult(id, repository, {
      base,
      baseRef: undefined,
      converts,
      nested,
      result: { head: base.head, tree: merge.tree, refs: result.refs },
      applied: base.tree,
      conflicts: [...new Set([...unsettled, ...merge.conflicts])],
    });
    const conflicts = merge.conflicts.map(displayPath);
    return { conflicts, instructions: conflicts.length > 0 ? instructionsFor(conflicts, earlier) : null };
  });
}
