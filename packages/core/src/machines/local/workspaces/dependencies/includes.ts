import { join } from 'node:path';
import ignore from 'ignore';
import { displayPath, type GitPath } from '../../../../git/paths.ts';
import { readSmallFile } from '../../../../system/small-file.ts';

export type Matcher = (path: GitPath, isFolder: boolean) => boolean;

/** Whether a path, or a folder above it, matches one of these lines of a .gitignore. */
export function matcherOf(patterns: string[]): Matcher {
  if (patterns.length === 0) return () => false;
  const matcher = ignore({ allowRelativePaths: true }).add(patterns);
  return (path, isFolder) => matcher.ignores(displayPath(path) + (isFolder ? '/' : ''));
}

/** A project's .worktreeinclude. The last line that matches a path or a folder above it decides. */
export class Includes {
  readonly #lines: { text: string; forces: boolean; matches: Matcher; isUsed: boolean }[];

  constructor(project: string) {
    this.#lines = readSmallFile(join(project, '.worktreeinclude'))
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => line && !line.startsWith('#'))
      .map((text) => {
        const forces = !text.startsWith('!');
        return { text, forces, matches: matcherOf([forces ? text : text.slice(1)]), isUsed: false };
      });
  }

  get forcesAny(): boolean {
    return this.#lines.some(({ forces }) => forces);
  }

  /** The patterns that have named nothing that {@link wants} was asked about. */
  get unmatched(): string[] {
    return this.#lines.filter(({ forces, isUsed }) => forces && !isUsed).map(({ text }) => text);
  }

  /** Undefined if no line names it. */
  wants(path: GitPath, isFolder: boolean): boolean | undefined {
    const matching = this.#lines.filter(({ matches }) => matches(path, isFolder));
    for (const line of matching) line.isUsed = true;
    return matching.at(-1)?.forces;
  }
}
