import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { toFailure, ZswError } from '../../contract/index.ts';
import { type Content, isSameContent, readContent } from '../../git/disk.ts';
import { pathsOf } from '../../git/entries.ts';
import { paced } from '../../git/paced.ts';
import { displayPath, type GitPath } from '../../git/paths.ts';
import { flush, removeDrafts, SavedMeanwhile, writeContents } from '../../git/writing.ts';
import type { Store } from '../../store/index.ts';
import { UnfinishedWrites } from '../../store/unfinished-writes.ts';
import type { Turns } from '../../system/turns.ts';

const MAX_TRIES = 3;

export interface Replacement {
  path: GitPath;
  before: Content | null;
  after: Content | null;
}

interface Write {
  root: string;
  replacements: Replacement[];
  /** Folders that stay even if they are left empty. */
  keptFolders: GitPath[];
}

/** Starts `work` over if the user saves a file that it was about to replace, so that the save is merged too. */
export async function againIfSaved<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof SavedMeanwhile)) throw error;
      if (tries < MAX_TRIES) continue;
      throw new ZswError(
        'write_failed',
        `${displayPath(error.path)} was not as expected in any of ${MAX_TRIES} tries, so nothing was written.`,
        'Stop whatever keeps writing to it, or save it once more. Then try again.',
      );
    }
  }
}

async function putBack({ root, replacements, keptFolders }: Write, hasRebooted: boolean): Promise<void> {
  await removeDrafts(root, pathsOf(replacements));
  // New files go first, since one may stand where an old one was, under another letter case or as its folder.
  const [added, others] = [replacements.filter(({ before }) => !before), replacements.filter(({ before }) => before)];
  for (const group of [added, others]) {
    const contents: [GitPath, Content | null][] = [];
    const expected = new Map<GitPath, Content | null>();
    for await (const { path, before, after } of paced(group)) {
      const now = await readContent(root, path);
      // A power cut can leave a file empty that was not flushed yet. Without one, an editor is half way through a save.
      const isTorn = hasRebooted && now?.bytes.length === 0 && after !== null && !isSameContent(now, before);
      // Anything else is either untouched or has been edited since.
      if (isSameContent(now, after) || isTorn || !(now || before)) contents.push([path, before]);
      expected.set(path, now);
    }
    await writeContents(root, contents, { keptFolders, expected });
    await flush(
      root,
      contents.map(([path]) => path),
    );
  }
}

function writeFailure(error: unknown, root: string): unknown {
  if (error instanceof ZswError || error instanceof SavedMeanwhile || toFailure(error).code === 'disk_full')
    return error;
  const message = `${root} could not be written, and is as it was: ${(error as Error).message}`;
  return new ZswError('write_failed', message, 'Correct that, then try again.', { cause: error });
}

/** Changes a checkout wholly or not at all, even if the host is killed half way. */
export class Writer {
  readonly #folder: string;
  readonly #unfinished: UnfinishedWrites;
  readonly #diskTurns: Turns;

  constructor(store: Store, diskTurns: Turns) {
    this.#diskTurns = diskTurns;
    this.#folder = join(store.paths.state, 'writes');
    this.#unfinished = new UnfinishedWrites(store.database);
    mkdirSync(this.#folder, { recursive: true });
  }

  /** `record` runs in the transaction that makes the write final. */
  write(write: Write, record: () => void): Promise<void> {
    return this.#diskTurns.take(write.root, () => this.#write(write, record));
  }

  async #write(write: Write, record: () => void): Promise<void> {
    const { root, replacements, keptFolders } = write;
    const name = randomUUID();
    const journal = join(this.#folder, name);
    try {
      await writeFile(journal, serialize(write), { flush: true });
      this.#unfinished.begin({ name, root });
      await writeContents(
        root,
        replacements.map(({ path, after }) => [path, after]),
        { keptFolders, expected: new Map(replacements.map(({ path, before }) => [path, before])) },
      );
      await flush(root, pathsOf(replacements));
      this.#unfinished.finish(name, record);
    } catch (error) {
      await this.rollBack(root);
      await rm(journal, { force: true });
      throw writeFailure(error, root);
    }
    await rm(journal);
  }

  /** Takes back any write to this checkout that did not finish. Call only while nothing writes to it. */
  async rollBack(root: string): Promise<void> {
    for (const { name } of this.#unfinished.all().filter((write) => write.root === root)) {
      const journal = join(this.#folder, name);
      if (existsSync(root)) {
        const write: Write = deserialize(await readFile(journal));
        const hasRebooted = statSync(journal).mtimeMs < Date.now() - uptime() * 1000;
        await againIfSaved(() => putBack(write, hasRebooted));
      }
      this.#unfinished.finish(name);
      await rm(journal, { force: true });
    }
  }

  /** A rollback that fails here is tried again, and reported, before the next write to its checkout. */
  async recover(): Promise<void> {
    for (const { root } of this.#unfinished.all()) await this.rollBack(root).catch(console.error);
    const needed = new Set(this.#unfinished.all().map(({ name }) => name));
    for (const name of await readdir(this.#folder)) if (!needed.has(name)) await rm(join(this.#folder, name));
  }
}
