import { randomUUID } from 'node:crypto';
import { cpSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { entryAt } from '../../system/real-path.ts';

/** What stands at a path: nothing (null), a link with this target, or something that a mount can guard (undefined). */
function looseEntryAt(path: string): string | null | undefined {
  const entry = entryAt(path);
  if (!entry) return null;
  return entry.isSymbolicLink() ? readlinkSync(path) : undefined;
}

/** A protected path that is not as it was. A command may have done that, or the user. */
export interface Stray {
  path: string;
  /** The target of the link that stood there, or null if nothing did. */
  link: string | null;
}

/**
 * Bubblewrap can guard neither a link nor a missing file, and some files allow no placeholder: git would list one, or
 * an engine fail on it. So these paths are looked at again after a command.
 */
export class Strays {
  readonly #expected = new Map<string, string | null>();

  /** Each path must be directly in a mount point, which a command cannot swap for a link to somewhere else. */
  expect(paths: string[]): void {
    for (const path of paths.filter((each) => !this.#expected.has(each))) {
      const entry = looseEntryAt(path);
      if (entry !== undefined) this.#expected.set(path, entry);
    }
  }

  /** Gives each once. */
  take(): Stray[] {
    const strays = [...this.#expected].filter(([path, link]) => looseEntryAt(path) !== link);
    for (const [path] of strays) this.#expected.delete(path);
    return strays.map(([path, link]) => ({ path, link }));
  }

  /** Call when nothing runs any more, since whatever changes then is the user's doing. */
  forget(): void {
    this.#expected.clear();
  }

  get areExpected(): boolean {
    return this.#expected.size > 0;
  }
}

export const describeStray = ({ path }: Stray): string =>
  `${path} can make programs run, and was put there while a command was running. Unless you did that, look at it.`;

/** Only on the user's word. Gives where it went. */
export function setAside({ path, link }: Stray, folder: string): string {
  const kept = join(folder, `${basename(path)}.${randomUUID()}.blocked`);
  const holdsData = (each: string) => !entryAt(each)?.isFIFO() && !entryAt(each)?.isSocket();
  mkdirSync(folder, { recursive: true });
  if (entryAt(path)) cpSync(path, kept, { recursive: true, verbatimSymlinks: true, filter: holdsData });
  rmSync(path, { recursive: true, force: true });
  if (link !== null) symlinkSync(link, path);
  return kept;
}
