import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { GitLayout } from '../git-layout.ts';
import { isWithin } from '../real-path.ts';

const escapeGlob = (path: string): string => path.replace(/[\\*?[ ]/g, '\\$&');

/**
 * Settings for git inside the sandbox. `git clean` and `git stash -u` would fail on a placeholder, which is a mount
 * point there, so this repository alone is told to ignore them. The files that say so are written to `folder`.
 */
export function sandboxGitSettings(git: GitLayout, placeholders: string[], folder: string): [string, string][] {
  const [ignore, config] = [join(folder, 'gitignore'), join(folder, 'gitconfig')];
  const patterns = placeholders.filter((path) => isWithin(path, git.top)).map((path) => relative(git.top, path));
  writeFileSync(ignore, [git.excludes, ...patterns.map((path) => `/${escapeGlob(path)}/`)].join('\n'));
  writeFileSync(config, `[core]\nexcludesFile = ${JSON.stringify(ignore)}\n`);
  return [
    [`includeIf.gitdir:${escapeGlob(git.gitDir)}.path`, config],
    // Upkeep goes on in the background, where the end of the sandbox would kill it with its locks held.
    ['gc.auto', '0'],
    ['maintenance.auto', 'false'],
  ];
}
