import { createHash } from 'node:crypto';
import { constants, createReadStream } from 'node:fs';
import { chmod, copyFile, mkdir, readFile, rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type CallOutput, type CopiedFiles, type Environment, ZswError } from '../contract/index.ts';
import { gitIn } from '../git/checkout.ts';
import { blockerAbove, statAt } from '../git/disk.ts';
import { MODES } from '../git/entries.ts';
import { displayPath, folderOf, type GitPath, isWithin, onDisk, splitFields, toGitPath } from '../git/paths.ts';
import type { Snapshot } from '../git/snapshot.ts';
import { writeContents } from '../git/writing.ts';
import { readStats, stampOf } from '../machines/local/workspaces/dependencies/item.ts';
import {
  findIgnoredOutput,
  markHandOver,
  readWritten,
  type Written,
} from '../machines/local/workspaces/ignored-output.ts';
import type { Store } from '../store/index.ts';
import { replaceFile } from '../system/files.ts';
import { makeFolder } from '../system/folders.ts';
import { namePaths } from '../system/name-paths.ts';
import type { Workspace } from '../system/workspace.ts';

const MAX_MEGABYTES = 100;
const MAX_BYTES = MAX_MEGABYTES * 1024 ** 2;
const MAX_FILES = 5000;
const PART_BYTES = 1024 ** 2;
const FIELD = 'ignored files';

export interface KeptFile {
  path: GitPath;
  size: number;
  permissions: number;
  /** Of its original in the run's worktree. Null if that has none, and so cannot show that the run removed it. */
  stamp: string | null;
}

interface Kept {
  files: KeptFile[];
  /** What the transcript last said did not fit. */
  leftOut?: string;
  wereCopied?: boolean;
}

const shareOfLimit = (files: Written[]): number =>
  Math.max(files.length / MAX_FILES, files.reduce((sum, { stats }) => sum + stats.size, 0) / MAX_BYTES);

/** So that a large build does not crowd out a report. */
const smallestFirst = (groups: Written[][]): Written[] =>
  groups
    .map((files) => ({ files, share: shareOfLimit(files) }))
    .sort((a, b) => a.share - b.share)
    .flatMap(({ files }) => files.toSorted((a, b) => a.stats.size - b.stats.size));

const holds = async (root: string, path: GitPath, bytes: Buffer): Promise<boolean> =>
  readStats(root, path)?.size === bytes.length && Boolean((await readWritten(root, path))?.equals(bytes));

/** The files that a run made or edited and git ignores, which its patch therefore lacks. */
export class IgnoredFiles {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  list(runId: string): KeptFile[] {
    this.#store.runs.get(runId);
    return this.#kept(runId).files;
  }

  wereCopied(runId: string): boolean {
    return this.#kept(runId).wereCopied ?? false;
  }

  /** Copies are named by a hash, so that no path can collide with another, or lead out of the folder. */
  copyOf(runId: string, path: GitPath): string {
    return join(this.#store.paths.ignoredFiles(runId), createHash('sha256').update(path).digest('hex'));
  }

  /** Brings the copies up to date with a worktree, of which the snapshot has listed the others. */
  async keep(runId: string, worktree: Workspace, snapshot: Snapshot): Promise<void> {
    const written = smallestFirst(await findIgnoredOutput(worktree, snapshot));
    const before = this.#kept(runId);
    if (written.length === 0 && before.files.length === 0) return;
    await mkdir(this.#store.paths.ignoredFiles(runId), { recursive: true });
    const earlier = new Map(before.files.map((file) => [file.path, file]));
    const files = new Map([...earlier].filter(([, { stamp }]) => stamp === null));
    const tooMuch: GitPath[] = [];
    let room = MAX_BYTES;
    let hasNew = false;
    for (const { path, stats } of written) {
      const known = earlier.get(path);
      if (stats.size > room || files.size >= MAX_FILES) {
        tooMuch.push(path);
        if (known) files.set(path, known);
        continue;
      }
      const stamp = stampOf(stats);
      if (known?.stamp !== stamp) {
        const bytes = await readWritten(worktree.root, path);
        if (!bytes || (!known && (await holds(worktree.source, path, bytes)))) continue;
        replaceFile(this.copyOf(runId, path), bytes);
        hasNew = true;
      }
      files.set(path, { path, size: stats.size, permissions: stats.mode & 0o777, stamp });
      room -= stats.size;
    }
    const leftOut = namePaths(tooMuch.map(displayPath));
    if (tooMuch.length > 0 && leftOut !== before.leftOut) {
      const limit = `Only ${MAX_MEGABYTES} MB or ${MAX_FILES.toLocaleString('en')} ignored files are kept with a run`;
      this.#store.logs.note(runId, 'warning', `${limit}, so these are not: ${leftOut}.`);
    }
    this.save(runId, { files: [...files.values()], leftOut, wereCopied: before.wereCopied && !hasNew });
    for (const path of earlier.keys()) if (!files.has(path)) await rm(this.copyOf(runId, path), { force: true });
  }

  /** Call last in preparing a worktree, for any turn. A file whose place something tracked has taken stays only kept. */
  async restore(runId: string, worktree: Workspace, env: Environment): Promise<void> {
    markHandOver(worktree);
    const { root } = worktree;
    const kept = this.#kept(runId);
    if (kept.files.length === 0) return;
    const tracked = new Set(splitFields((await gitIn(worktree, env, ['ls-files', '-z'])).stdout));
    for (const file of kept.files) {
      const { path, permissions } = file;
      file.stamp = null;
      if (tracked.has(path) || blockerAbove(root, path) || statAt(root, path)?.isDirectory()) continue;
      const bytes = await readFile(this.copyOf(runId, path));
      await writeContents(root, [[path, { bytes, mode: MODES.file, permissions }]]);
      file.stamp = stampOf(statAt(root, path));
    }
    this.save(runId, kept);
  }

  async read(runId: string, name: string, offset: number): Promise<CallOutput<'ignored.read'>> {
    const file = this.list(runId).find(({ path }) => displayPath(path) === posix.normalize(name));
    if (!file) throw this.#noSuchFile(runId, name);
    const end = offset + PART_BYTES;
    const bytes = await buffer(createReadStream(this.copyOf(runId, file.path), { start: offset, end: end - 1 }));
    return { base64: bytes.toString('base64'), next: end < file.size ? end : null };
  }

  async copyOut(runId: string, directory: string, names: string[] = ['.']): Promise<CopiedFiles> {
    const chosen = new Set(names.flatMap((name) => this.#at(runId, name).map(({ path }) => path)));
    makeFolder(directory);
    const result: CopiedFiles = { directory, copied: [], same: [], inTheWay: [] };
    for (const file of this.list(runId).filter(({ path }) => chosen.has(path)))
      result[await this.#place(runId, file, directory)].push(displayPath(file.path));
    if (result.inTheWay.length === 0) this.save(runId, { ...this.#kept(runId), wereCopied: true });
    return result;
  }

  /** The copies must be in place. */
  save(runId: string, kept: Kept): void {
    const { runs, database } = this.#store;
    database.transaction(() => {
      runs.setField(runId, FIELD, { ...kept, files: kept.files.toSorted((a, b) => (a.path < b.path ? -1 : 1)) });
      runs.update(runId, { ignoredFiles: kept.files.length || undefined });
    });
  }

  #kept(runId: string): Kept {
    return this.#store.runs.field<Kept>(runId, FIELD) ?? { files: [] };
  }

  #at(runId: string, name: string): KeptFile[] {
    const place = toGitPath(posix.join(name, '.').replace(/\/$/, ''));
    const files = this.list(runId).filter(({ path }) => place === '.' || isWithin(path, new Set([place])));
    if (files.length === 0) throw this.#noSuchFile(runId, name);
    return files;
  }

  #noSuchFile(runId: string, name: string): ZswError {
    const remedy = `See what it has: \`zsw files --id ${runId}\`.`;
    return new ZswError('invalid_input', `${runId} has no ignored file at "${name}".`, remedy);
  }

  async #place(runId: string, { path, permissions }: KeptFile, root: string): Promise<'copied' | 'same' | 'inTheWay'> {
    const copy = this.copyOf(runId, path);
    if (blockerAbove(root, path)) return 'inTheWay';
    if (statAt(root, path)) return (await holds(root, path, await readFile(copy))) ? 'same' : 'inTheWay';
    await mkdir(onDisk(root, folderOf(path)), { recursive: true });
    await copyFile(copy, onDisk(root, path), constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    await chmod(onDisk(root, path), permissions);
    return 'copied';
  }
}
