import { createHash } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../contract/index.ts';
import type { Checkout } from '../git/checkout.ts';
import { filteredAmong } from '../git/conversions.ts';
import { type Content, fileAt } from '../git/disk.ts';
import { isRegular, pathsOf, type TreeChange, type TreeEntry } from '../git/entries.ts';
import { paced } from '../git/paced.ts';
import { type GitPath, onDisk } from '../git/paths.ts';

/** The files that a run made, or the user's own that its patch replaced. */
export type Side = 'made' | 'replaced';

const nameOf = (path: GitPath, { id }: TreeEntry): string =>
  createHash('sha256')
    .update(id + path)
    .digest('hex');

/**
 * Copies of files that git stores through a filter, which may not give their bytes back:
 * a notebook filter drops the outputs, and LFS can be set not to smudge, or can prune what no branch needs.
 */
export class UnfilteredFiles {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** The checkout must hold that side of the changes. Files without a filter are passed over. */
  async keep(runId: string, side: Side, checkout: Checkout, env: Environment, changes: TreeChange[]): Promise<void> {
    const folder = join(this.#folder, runId, side);
    const draft = join(folder, 'draft');
    const filtered = await filteredAmong(checkout, env, pathsOf(changes));
    for (const { path, before, after } of changes) {
      if (!filtered.has(path) || !fileAt(checkout.root, path)?.isFile()) continue;
      await mkdir(folder, { recursive: true });
      await copyFile(onDisk(checkout.root, path), draft, constants.COPYFILE_FICLONE);
      await rename(draft, join(folder, nameOf(path, side === 'made' ? after : before)));
    }
  }

  /** Of the files that these changes lead to, those that were kept. */
  async read(runIds: string[], side: Side, changes: TreeChange[]): Promise<Map<GitPath, Content>> {
    const found = new Map<GitPath, Content>();
    for (const folder of runIds.map((runId) => join(this.#folder, runId, side)).filter(existsSync)) {
      for await (const { path, after } of paced(changes.filter(({ after }) => isRegular(after)))) {
        const copy = join(folder, nameOf(path, after));
        if (existsSync(copy)) found.set(path, { mode: after.mode, bytes: await readFile(copy) });
      }
    }
    return found;
  }

  forget(runId: string): Promise<void> {
    return rm(join(this.#folder, runId), { recursive: true, force: true });
  }
}
