import { statSync } from 'node:fs';

/** Changes when any of the files is edited, replaced, added or removed. A folder changes with its list of names. */
export const revisionOf = (files: string[]): string =>
  files
    .map((file) => {
      try {
        const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
        return stats && `${stats.ino}:${stats.size}:${stats.ctimeNs}`;
      } catch {
        return 'unreadable';
      }
    })
    .join();

/** Gives what `load` gave last time, unless that failed or one of `files` has changed since. */
export function cachedUntilEdited<Value>(files: () => string[], load: () => Promise<Value>): () => Promise<Value> {
  let last: { revision: string; value: Promise<Value> } | undefined;
  return () => {
    const revision = revisionOf(files());
    if (last?.revision !== revision) {
      last = { revision, value: load() };
      last.value.catch(() => {
        last = undefined;
      });
    }
    return last.value;
  };
}
