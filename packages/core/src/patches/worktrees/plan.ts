import { relative } from 'node:path';
import { type Environment, ZswError } from '../../contract/index.ts';
import { type Checkout, gitIn, headOf } from '../../git/checkout.ts';
import type { GitPath } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import { snapshot } from '../../git/snapshot.ts';
import type { WorktreePlan } from '../records.ts';

export type Start = Pick<WorktreePlan, 'checkout' | 'base' | 'uncommittedIn' | 'converts' | 'nested'>;

/** The checkout as a run starts from it. Uncommitted work becomes a commit, so the agent sees a clean status. */
export async function readStart(repository: Repository, checkout: Checkout, evenIfIgnored?: GitPath[]): Promise<Start> {
  // First, so that the snapshot of a workspace takes in this commit's objects.
  const head = await headOf(checkout, repository.env);
  const { tree, storedTree, converts, nested } = await snapshot(repository, checkout, { evenIfIgnored });
  const commit =
    head?.tree === storedTree
      ? head.commit
      : await repository.commit(storedTree, head ? [head.commit] : [], 'Uncommitted work');
  const base = { head: commit, tree, isCommitted: tree === storedTree };
  return { checkout, base, uncommittedIn: commit === head?.commit ? null : commit, converts, nested };
}

export async function subfolderOf(checkout: Checkout, cwd: string, env: Environment): Promise<string> {
  const subfolder = relative(checkout.root, cwd);
  if (!subfolder) return subfolder;
  const { exitCode } = await gitIn(checkout, env, ['check-ignore', '--quiet', `./${subfolder}`], { exitCodes: [0, 1] });
  if (exitCode === 1) return subfolder;
  throw new ZswError(
    'unsupported_checkout',
    `Git ignores ${cwd}, so no work done there could be in a patch.`,
    'Start from a folder that git tracks, or without a worktree.',
  );
}
