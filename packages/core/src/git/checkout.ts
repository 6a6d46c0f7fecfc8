import { type Environment, ZswError } from '../contract/index.ts';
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

/** Null before the first commit, or if `revision` names none. */
export async function headOf(
  checkout: Checkout,
  env: Environment,
  revision = 'HEAD',
): Promise<{ commit: string; tree: string } | null> {
  const { text } = await gitIn(checkout, env, ['cat-file', '--batch-check=%(objectname)'], {
    input: `${revision}^{commit}\n${revision}^{tree}\n`,
  });
  const [, commit, tree] = /^(\w+)\n(\w+)$/.exec(text) ?? [];
  return commit && tree ? { commit, tree } : null;
}
