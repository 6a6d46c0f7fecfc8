import { randomUUID } from 'node:crypto';
import { linkSync, mkdirSync, readdirSync, rmdirSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Leftover, SandboxLeftovers } from '../../store/sandbox-leftovers.ts';
import { entryAt } from '../../system/real-path.ts';
import { readSmallFile } from '../../system/small-file.ts';

/** The folder above takes no new entry, or somebody else has just made this one. */
const NO_ROOM = new Set(['EACCES', 'EROFS', 'ENOTDIR', 'ENOENT', 'EEXIST']);

/** Git dies if commondir vanishes between its check and its read, and git is at its busiest when a run has just ended. */
const LINGER_MS = 3000;

function create({ path, content }: Leftover): void {
  if (content === null) return void mkdirSync(path, { mode: path.endsWith('.ssh') ? 0o700 : 0o777 });
  // Git dies on an empty commondir, so the file must appear whole.
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, content, { flag: 'wx' });
    linkSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/**
 * Stand-ins for protected paths that do not exist. Removing one would lift its protection in every sandbox, so each
 * stays until the last run that relies on it has let go.
 */
export class Placeholders {
  readonly #leftovers: SandboxLeftovers;
  readonly #held = new Map<string, Leftover & { holders: Set<object>; removal?: NodeJS.Timeout }>();

  constructor(leftovers: SandboxLeftovers) {
    this.#leftovers = leftovers;
  }

  /** Keeps something at `path` until `holder` releases it. Gives what to guard: where that fails, the path above. */
  hold(holder: object, path: string, content: string | null): string {
    const exists = !!entryAt(path);
    if (exists && !this.#held.has(path)) return path;
    const above = this.hold(holder, dirname(path), null);
    const placeholder = this.#held.get(path) ?? { path, kind: 'placeholder', content, holders: new Set() };
    clearTimeout(this.#held.get(path)?.removal);
    placeholder.holders.add(holder);
    this.#held.set(path, placeholder);
    if (exists) return path;
    this.#leftovers.add(placeholder);
    try {
      create(placeholder);
    } catch (error) {
      if (!NO_ROOM.has((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
    return entryAt(path) ? path : above;
  }

  /** A placeholder folder that nobody has put anything in. */
  isVacant(path: string): boolean {
    return this.#held.has(path) && !!entryAt(path)?.isDirectory() && readdirSync(path).length === 0;
  }

  release(holder: object): void {
    // A folder is held before what is in it.
    for (const placeholder of [...this.#held.values()].reverse()) {
      if (!placeholder.holders.delete(holder) || placeholder.holders.size > 0) continue;
      if (basename(placeholder.path) !== 'commondir') this.remove(placeholder);
      else
        placeholder.removal = setTimeout(
          () => Promise.try(() => this.remove(placeholder)).catch(console.error),
          LINGER_MS,
        ).unref();
    }
  }

  remove({ path, content }: Leftover): void {
    clearTimeout(this.#held.get(path)?.removal);
    this.#held.delete(path);
    try {
      if (content === null) rmdirSync(path);
      else if (readSmallFile(path) === content) unlinkSync(path);
    } catch {
      // It is gone, or in real use by now.
    }
    this.#leftovers.forget(path);
  }
}
