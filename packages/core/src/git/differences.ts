import type { GitResult } from '../system/git.ts';
import type { GitCall } from './checkout.ts';
import { parseChanges, type TreeChange } from './entries.ts';
import { type Respellings, respellingsAmong } from './letter-case.ts';
import { type GitPath, splitFields } from './paths.ts';
import { DRAFT_NAME } from './writing.ts';

/** How the files of a checkout differ from an index. */
interface Differences {
  /** Tracked files that have been written, removed or otherwise touched. */
  touched: TreeChange[];
  untracked: GitPath[];
  /** Untracked repositories, whose files git does not list. */
  repositories: GitPath[];
  respelled: Respellings;
  /** Git only warns of these, and takes them to be unchanged. */
  unreadable: GitPath[];
}

interface Search {
  root: string;
  /** Runs git in the checkout, on that index. */
  run(args: string[], call?: GitCall): Promise<GitResult>;
  ignoresCase: boolean;
}

const DENIED = /^(?:warning: could not open directory '(.*)\/'|(?!warning: )(.*)): Permission denied$/gm;

export async function differencesIn({ root, run, ignoresCase }: Search): Promise<Differences> {
  const listOthers = ['ls-files', '-z', '--others', '--exclude-standard', `--exclude=${DRAFT_NAME}`];
  const [differing, others, heedingCase] = await Promise.all([
    // Git must not run inside a nested repository, under settings that an agent may have written.
    run(['diff-files', '-z', '--ignore-submodules=dirty']),
    run(listOthers),
    ignoresCase ? run(listOthers, { settings: ['core.ignoreCase=false'] }) : null,
  ]);
  const listed = splitFields(others.stdout);
  const unlisted = heedingCase ? [...new Set(splitFields(heedingCase.stdout)).difference(new Set(listed))] : [];
  const tracked = unlisted.length > 0 ? splitFields((await run(['ls-files', '-z'])).stdout) : [];
  const warnings = Buffer.concat([others.stderr, differing.stderr]).toString('latin1');
  return {
    touched: parseChanges(differing.stdout),
    untracked: listed.filter((path) => !path.endsWith('/')),
    repositories: listed.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1)),
    respelled: await respellingsAmong(root, unlisted, tracked),
    unreadable: [...warnings.matchAll(DENIED)].map(([, folder, file = '']) => folder ?? file),
  };
}
