import type { Environment } from '../contract/index.ts';
import { type Checkout, gitIn } from './checkout.ts';
import { type GitPath, splitFields } from './paths.ts';

/** What comes before the path of a changed, an unmerged and an untracked file. */
const RECORD = /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) /;

/**
 * A line that names HEAD's commit, and the paths that may differ from it.
 * Git is not let into submodules, whose settings an agent can write.
 */
export async function statusOf(checkout: Checkout, env: Environment): Promise<{ head: string; paths: GitPath[] }> {
  const options = ['--porcelain=v2', '--branch', '-z', '--untracked-files=all', '--no-renames'];
  const { stdout } = await gitIn(checkout, env, ['status', ...options, '--ignore-submodules=all', '--no-ahead-behind']);
  const [head = '', ...records] = splitFields(stdout);
  return { head, paths: records.filter((record) => RECORD.test(record)).map((record) => record.replace(RECORD, '')) };
}
