import { open } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import {
  type ChangedFile,
  type Changes,
  type CheckedInput,
  type Environment,
  type FileDiff,
  ZswError,
} from '../contract/index.ts';
import { diffStats, type FileStats, namesOf, type SizedFile, withSizes } from '../git/diff-stats.ts';
import { MODES, pathsOf, type TreeEntry } from '../git/entries.ts';
import { diffOf, markApplied, parseHunks } from '../git/hunks.ts';
import { mergeOr } from '../git/merges.ts';
import { displayPath } from '../git/paths.ts';
import type { Repository } from '../git/repository.ts';
import { imageTypeOf, imageUrl } from '../system/images.ts';
import { UncommittedWork } from './landing/uncommitted.ts';
import type { PatchRecords } from './records.ts';
import type { Worktrees } from './worktrees/index.ts';

const FOLDED_LINES = 1000;
const FOLDED_BYTES = 512 * 1024;
const MAX_SHOWN_FILE_BYTES = 8 * 1024 ** 2;
const MAX_SHOWN_DIFF_BYTES = 1024 ** 2;
const MAX_SHOWN_LINES = 20_000;
const READ_BYTES = 4 * 1024 ** 2;
const CACHED_FILES = 100_000;

const LOCK_FILE =
  /(\.lockb?|[-.]lock\.(json|ya?ml|hcl)|\.lockfile|(^|\/)(go\.sum|npm-shrinkwrap\.json|Package\.resolved))$/;

function statusOf({ oldPath, before, after }: FileStats): ChangedFile['status'] {
  if (oldPath) return 'renamed';
  if (before.mode === MODES.absent) return 'added';
  return after.mode === MODES.absent ? 'deleted' : 'modified';
}

function foldOf({ path, added, removed, binary, size }: SizedFile): ChangedFile['folded'] {
  if (LOCK_FILE.test(path)) return 'lockfile';
  return added + removed > FOLDED_LINES || (size > FOLDED_BYTES && !binary) ? 'large' : null;
}

const contentOf = async (repository: Repository, { mode, id }: TreeEntry): Promise<Buffer | undefined> =>
  mode === MODES.absent ? undefined : (await repository.readBlobs([id]))[0];

async function displayOf(repository: Repository, file: FileStats): Promise<FileDiff> {
  const [oldSize = 0, newSize = 0] = await repository.sizes([file.before.id, file.after.id]);
  const tooLarge = { kind: 'too-large', oldSize, newSize } as const;
  if (Math.max(oldSize, newSize) > MAX_SHOWN_FILE_BYTES || file.added + file.removed > MAX_SHOWN_LINES) return tooLarge;
  if (file.binary) {
    const type = imageTypeOf(file.path);
    if (!type) return { kind: 'binary', oldSize, newSize };
    const urlOf = async (entry: TreeEntry): Promise<string | null> => {
      const bytes = await contentOf(repository, entry);
      return bytes ? imageUrl(type, bytes) : null;
    };
    return { kind: 'image', before: await urlOf(file.before), after: await urlOf(file.after) };
  }
  const [diff, content] = await Promise.all([
    diffOf(repository, file),
    newSize > FOLDED_BYTES ? undefined : contentOf(repository, file.after),
  ]);
  if (diff.length > MAX_SHOWN_DIFF_BYTES) return tooLarge;
  return { kind: 'text', hunks: parseHunks(diff), newText: content?.toString() ?? null };
}

/** An earlier look at a run, with what its redos have brought in since, which is not the agent's work. */
async function movedAlong(repository: Repository, look: string, moves: [string, string][]): Promise<string> {
  let tree = look;
  for (const [from, onto] of moves) tree = (await mergeOr(repository, [from, tree, onto], tree)).tree;
  return tree;
}

/** Shows a patch. Git runs only when somebody asks. */
export class Review {
  readonly #records: PatchRecords;
  readonly #worktrees: Worktrees;
  /** A viewer asks for one file after another of the same two trees. */
  readonly #stats = new LRUCache<string, SizedFile[]>({
    maxSize: CACHED_FILES,
    sizeCalculation: (files) => files.length + 1,
  });

  constructor(records: PatchRecords, worktrees: Worktrees) {
    this.#records = records;
    this.#worktrees = worktrees;
  }

  async files({ id, since }: CheckedInput<'patches.files'>, env: Environment): Promise<Changes> {
    const live = await this.#worktrees.look(id, env);
    const { project, base, result, applied, moves = [] } = this.#records.get(id);
    const repository = this.#records.repository(project, env);
    const to = live ?? result?.tree ?? base.tree;
    const from = since && since !== to ? await movedAlong(repository, since, moves) : (since ?? base.tree);
    const isUntouched = applied === base.tree;
    const [stats, unapplied, spared] = await Promise.all([
      this.#statsOf(id, repository, from, to),
      isUntouched ? [] : repository.changes(applied, to),
      new UncommittedWork(this.#records, repository, id).spare(to, applied),
    ]);
    const pending = new Set(pathsOf(unapplied));
    const leftOut = new Set(spared.leftOut);
    const files = stats.map(
      (file): ChangedFile => ({
        path: displayPath(file.path),
        oldPath: file.oldPath && displayPath(file.oldPath),
        status: statusOf(file),
        oldMode: file.before.mode,
        newMode: file.after.mode,
        added: file.added,
        removed: file.removed,
        binary: file.binary,
        folded: foldOf(file),
        applied: !isUntouched && !pending.has(file.path),
        ...(namesOf(file).some((name) => leftOut.has(name)) && { leftOut: true }),
      }),
    );
    return { from, to, files };
  }

  async diff({ id, from, to, path }: CheckedInput<'patches.diff'>, env: Environment): Promise<FileDiff> {
    const { project, base, applied } = this.#records.get(id);
    const repository = this.#records.repository(project, env);
    const file = (await this.#statsOf(id, repository, from, to)).find((changed) => displayPath(changed.path) === path);
    if (!file) throw new ZswError('invalid_input', `The patch does not change ${path}.`, 'Look at the changes again.');
    const diff = await displayOf(repository, file);
    if (diff.kind !== 'text' || applied === base.tree) return diff;
    const pending = (await repository.changes(applied, to)).find(({ path }) => path === file.path);
    const sides = { applied: pending?.before ?? file.after, after: file.after };
    return { ...diff, hunks: await markApplied(repository, diff.hunks, sides) };
  }

  async read({ id, offset }: CheckedInput<'patches.read'>): Promise<{ base64: string; next: number | null }> {
    const file = await open(this.#records.summary(id).file);
    try {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(READ_BYTES), { position: offset });
      return {
        base64: buffer.toString('base64', 0, bytesRead),
        next: bytesRead < READ_BYTES ? null : offset + bytesRead,
      };
    } finally {
      await file.close();
    }
  }

  async #statsOf(id: string, repository: Repository, from: string, to: string): Promise<SizedFile[]> {
    const stats =
      this.#stats.get(from + to) ??
      this.#records.listing(id, from, to) ??
      (await withSizes(repository, await diffStats(repository, from, to)));
    this.#stats.set(from + to, stats);
    return stats;
  }
}
