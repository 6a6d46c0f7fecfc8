import { join } from 'node:path';
import { type Environment, ZswError } from '../contract/index.ts';
import { readTextIfPresent } from '../system/files.ts';
import { type GitOptions, type GitResult, git } from '../system/git.ts';
import { findRepository } from '../system/project.ts';
import type { Checkout } from '../system/workspace.ts';

export type { Checkout };

export type GitCall = Omit<GitOptions, 'cwd' | 'env'>;

/** Names the git folders outright, because an agent can rewrite the files that git would find them by. */
export const gitIn = (checkout: Checkout, env: Environment, args: string[], call: GitCall = {}): Promise<GitResult> =>
  git(args, {
    ...call,
    cwd: checkout.root,
    env,
    variables: {
      GIT_DIR: checkout.gitDir,
      GIT_COMMON_DIR: checkout.commonDir,
      GIT_WORK_TREE: checkout.root,
      ...call.variables,
    },
  });

export async function locateCheckout(directory: string, env: Environment): Promise<Checkout> {
  const root = findRepository(directory);
  if (!root) {
    throw new ZswError(
      'not_a_repository',
      `${directory} is not in a git repository, and a worktree needs one.`,
      'Run `git init` there, or start without a worktree.',
    );
  }
  const { text } = await git(['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir'], {
    cwd: root,
    env,
  });
  const [gitDir = '', commonDir = ''] = text.split('\n');
  return { root, gitDir, commonDir };
}

/** Null before the first commit. */
export async function headOf(checkout: Checkout, env: Environment): Promise<{ commit: string; tree: string } | null> {
  const { text } = await gitIn(checkout, env, ['cat-file', '--batch-check=%(objectname)'], {
    input: 'HEAD\nHEAD^{tree}\n',
  });
  const [commit = '', tree = ''] = text.split('\n');
  return commit.endsWith('missing') ? null : { commit, tree };
}

/** A commit's id where HEAD is detached. Reading it costs no process. */
export const headFileOf = ({ gitDir }: Checkout): string | undefined => readTextIfPresent(join(gitDir, 'HEAD'))?.trim();

/** Git lets nobody else check out or delete a branch that a worktree is on. */
export async function leaveBranch(checkout: Checkout, env: Environment): Promise<void> {
  const isOnBranch = headFileOf(checkout)?.startsWith('ref:');
  const head = isOnBranch && (await headOf(checkout, env));
  if (head) await gitIn(checkout, env, ['update-ref', '--no-deref', 'HEAD', head.commit]);
}
