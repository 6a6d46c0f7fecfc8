import { relative } from 'node:path';
import { type Environment, ZswError } from '../../contract/index.ts';
import { type Checkout, gitIn, headOf } from '../../git/checkout.ts';
import { hasAttributesFile, readSettings } from '../../git/conversions.ts';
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

/** A commit as a run starts from it, with nothing of the checkout's files. */
export async function readStartAt(repository: Repository, checkout: Checkout, ref: string): Promise<Start> {
  const { env } = repository;
  const head = !/[\0\n]/.test(ref) && (await headOf(checkout, env, ref));
  if (!head) {
    throw new ZswError(
      'invalid_input',
      `"${ref}" names no commit in ${checkout.root}.`,
      "Give a branch, a tag or a commit. Fetch a remote's branch first, and name it as in origin/main.",
    );
  }
  const [{ stdout }, { isSetToConvert }] = await Promise.all([
    repository.git(['ls-tree', '-r', '-z', head.tree]),
    readSettings(checkout, env),
  ]);
  const text = stdout.toString('latin1');
  return {
    checkout,
    base: { head: head.commit, tree: head.tree, isCommitted: true, isAsCheckedOut: true },
    uncommittedIn: null,
    converts: isSetToConvert || hasAttributesFile(checkout, env) || text.includes('.gitattributes\0'),
    nested: [...text.matchAll(/(?:^|\0)160000 [^\t]+\t([^\0]+)/g)].map(([, path = '']) => path),
  };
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
