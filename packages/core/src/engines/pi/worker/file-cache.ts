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

/** Keeps what `load` gave, until one of `files` changes. A failure is not kept. */
export function cacheUntilEdited<Value>(files: () => string[], load: () => Promise<Value>) {
  let last: { revision: string; value: Promise<Value> } | undefined;
  function forget(): void {
    last = undefined;
  }
  function get(): Promise<Value> {
    const revision = revisionOf(files());
    if (last?.revision !== revision) {
      last = { revision, value: load() };
      last.value.catch(forget);
    }
    return last.value;
  }
  return { get, forget };
}
