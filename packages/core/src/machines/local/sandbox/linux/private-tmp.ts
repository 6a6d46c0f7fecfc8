import { constants, copyFileSync, mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { entryAt, isWithin } from '../../../../system/real-path.ts';

export const TMP = '/tmp';
const NAMED_IN_TMP = /(?<![\w./-])\/tmp\/[^\s/'"`:;,|&<>()$*?\\]+/g;
const MAX_COPIED_BYTES = 64 * 1024 ** 2;

/** A run's own /tmp. It starts empty, and gets those things of the machine's that the run names. */
export class PrivateTmp {
  readonly folder: string;
  /** What is shown read-only, each directly in /tmp. */
  readonly shown = new Set<string>();

  constructor(folder: string) {
    this.folder = folder;
    mkdirSync(folder);
  }

  /** Shows what these paths are in, such as a project or a home folder that is kept there. */
  show(paths: string[]): void {
    for (const path of paths) {
      const [, top] = /^(\/tmp\/[^/]+)/.exec(path) ?? [];
      if (top && entryAt(top)) this.shown.add(top);
    }
  }

  /** For the paths in a command or a variable. A file is copied, so that the run is free to use its name. */
  bringNamedIn(text: string, unreadable: string[]): void {
    for (const [path] of text.matchAll(NAMED_IN_TMP)) {
      const entry = entryAt(path);
      if (!entry || this.shown.has(path) || this.fileAt(path) || path.endsWith('.') || unreadable.includes(path))
        continue;
      try {
        if (entry.isFile() && entry.size <= MAX_COPIED_BYTES)
          copyFileSync(path, this.#own(path), constants.COPYFILE_EXCL);
        else if (entry.isFile() || entry.isDirectory()) this.shown.add(path);
      } catch {
        // It is another user's, or has just gone.
      }
    }
  }

  /** Where the run's own file is that has this path for its commands, if there is one. */
  fileAt(path: string): string | null {
    const isOwn = path !== TMP && isWithin(path, TMP) && !this.shown.values().some((each) => isWithin(path, each));
    return isOwn && entryAt(this.#own(path)) ? this.#own(path) : null;
  }

  #own(path: string): string {
    return join(this.folder, relative(TMP, path));
  }
}
