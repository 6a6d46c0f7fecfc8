import { type FSWatcher, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { entryAt } from '../../system/real-path.ts';

const identityOf = (path: string): string => {
  const entry = entryAt(path);
  return entry ? `${entry.ino} ${entry.birthtimeMs}` : 'absent';
};

/**
 * The kernel drops a mount when the user replaces or removes what it stands on, as `git push -u` does to git's config
 * and `git clean` to a placeholder. This tells when, so that commands that are running can be held to the rule again.
 */
export class ProtectionWatch {
  readonly #restore: (path: string) => void;
  readonly #known = new Map<string, string>();
  readonly #watchers = new Map<string, FSWatcher>();

  constructor(restore: (path: string) => void) {
    this.#restore = restore;
  }

  watch(paths: string[]): void {
    for (const path of paths) {
      if (!this.#known.has(path)) this.#known.set(path, identityOf(path));
      const folder = dirname(path);
      try {
        if (!this.#watchers.has(folder))
          this.#watchers.set(
            folder,
            watch(folder, (_, name) => this.#look(join(folder, name ?? ''))).on('error', () => {}),
          );
      } catch {
        // The system has no watches left. The next command is still confined afresh.
      }
    }
  }

  stop(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
    this.#known.clear();
  }

  #look(path: string): void {
    if (!this.#known.has(path) || this.#known.get(path) === identityOf(path)) return;
    try {
      this.#restore(path);
    } catch (error) {
      console.error(error);
    }
    this.#known.set(path, identityOf(path));
  }
}
