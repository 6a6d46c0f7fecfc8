import { join, relative } from 'node:path';
import { replaceFile } from '../../system/files.ts';
import { isWithin } from '../../system/real-path.ts';
import type { GitLayout } from '../git-layout.ts';

interface Needs {
  /** `git clean` and `git stash -u` would fail on these folders, which are mount points in the sandbox. */
  emptyMounts: string[];
  /** The user's own patterns, whose place those for the mounts take. */
  excludes: string;
  /** Even to compare a file, Git LFS writes to its storage. Null where the usual one will do. */
  lfsStorage: string | null;
  /** The keys are out of reach, and a workspace's commits never land as they are. */
  isUnsigned: boolean;
}

const escapeGlob = (path: string): string => path.replace(/[\\*?[ ]/g, '\\$&');

/** Settings for git inside the sandbox. Those for this repository alone are written to `folder`. */
export function sandboxGitSettings(
  git: GitLayout,
  { emptyMounts, excludes, lfsStorage, isUnsigned }: Needs,
  folder: string,
): [string, string][] {
  const [ignore, config] = [join(folder, 'gitignore'), join(folder, 'gitconfig')];
  const patterns = emptyMounts.filter((path) => isWithin(path, git.top)).map((path) => relative(git.top, path));
  const settings = [
    patterns.length > 0 ? `[core]\nexcludesFile = ${JSON.stringify(ignore)}\n` : '',
    lfsStorage ? `[lfs]\nstorage = ${JSON.stringify(lfsStorage)}\n` : '',
    isUnsigned ? '[commit]\ngpgSign = false\n[tag]\ngpgSign = false\n' : '',
  ];
  replaceFile(ignore, [excludes, ...patterns.map((path) => `/${escapeGlob(path)}/`)].join('\n'));
  replaceFile(config, settings.join(''));
  return [
    [`includeIf.gitdir:${escapeGlob(git.gitDir)}.path`, config],
    // Upkeep goes on in the background, where the end of the sandbox would kill it with its locks held.
    ['gc.auto', '0'],
    ['maintenance.auto', 'false'],
  ];
}
