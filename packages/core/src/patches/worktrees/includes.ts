import { constants } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../../contract/index.ts';
import { type Checkout, gitIn } from '../../git/checkout.ts';
import { blockerAbove, statAt } from '../../git/disk.ts';
import { paced } from '../../git/paced.ts';
import { displayPath, type GitPath, joinFields, splitFields } from '../../git/paths.ts';
import { readTextIfPresent } from '../../system/files.ts';

interface Included {
  files: GitPath[];
  /** Patterns that matched no ignored file. */
  unmatched: string[];
}

/** Copies in the ignored files that the project's .worktreeinclude names, in the syntax of .gitignore. */
export async function copyIncluded(project: Checkout, root: string, env: Environment): Promise<Included> {
  const lines = readTextIfPresent(join(project.root, '.worktreeinclude'))?.split(/\r?\n/) ?? [];
  const patterns = lines.map((line) => line.trim()).filter((line) => line && !line.startsWith('#'));
  if (patterns.length === 0) return { files: [], unmatched: [] };

  const excludes = patterns.map((pattern) => `--exclude=${pattern}`);
  const named = await gitIn(project, env, ['ls-files', '-z', '--others', '--ignored', ...excludes]);
  // The ./ keeps a name that starts with a colon from being read as pathspec magic.
  const ignored = await gitIn(project, env, ['check-ignore', '-z', '--stdin'], {
    input: joinFields(splitFields(named.stdout).map((path) => `./${path}`)),
    exitCodes: [0, 1],
  });
  const files = splitFields(ignored.stdout).map((path) => path.slice('./'.length));
  for await (const path of paced(files)) {
    if (blockerAbove(root, path) || statAt(root, path)) continue;
    const name = displayPath(path);
    await cp(join(project.root, name), join(root, name), { recursive: true, mode: constants.COPYFILE_FICLONE });
  }

  const { default: ignore } = await import('ignore');
  const isUnmatched = (pattern: string): boolean => {
    const matcher = ignore().add(pattern);
    return !pattern.startsWith('!') && !files.some((path) => matcher.ignores(displayPath(path)));
  };
  return { files, unmatched: patterns.filter(isUnmatched) };
}
