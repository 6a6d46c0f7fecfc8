// The last run's index could hide a change, so a workspace is reset from the one that zsw saved before that run.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../../contract/index.ts';
import { type GitCall, gitIn } from '../../../git/checkout.ts';
import { fileAt } from '../../../git/disk.ts';
import { largeUncommittedIn } from '../../../git/large-uncommitted.ts';
import { folderOf, type GitPath, joinFields, onDisk, splitFields } from '../../../git/paths.ts';
import type { Repository } from '../../../git/repository.ts';
import { copyIndex } from '../../../git/snapshot.ts';
import type { Workspace } from '../../../system/workspace.ts';
import { Item } from './dependencies/item.ts';
import { cloneInto } from './dependencies/write.ts';
import { removeResidue } from './residue.ts';

/** Git compares times in whole seconds, and some file systems keep them in twos. */
const SAME_TIME_MS = 2000;

/** What the saved index is of. */
interface Saved {
  head: string;
  /** The files that were written lately, so that git may miss a `chmod` of them. Null stands for all. */
  writes: { at: number; paths: GitPath[] | null }[];
}

interface Reset {
  head: string;
  /** Every file is written again, since git converts one only as it writes it. */
  isFromScratch: boolean;
  /** Removes the files that the index lacks. */
  clean(): Promise<void>;
  signal: AbortSignal;
}

/** Runs that start together have the same commit. */
let listed: { commit: string; folders: GitPath[] } | undefined;

async function foldersOf(repository: Repository, commit: string): Promise<GitPath[]> {
  if (listed?.commit === commit) return listed.folders;
  const folders = splitFields((await repository.git(['ls-tree', '-r', '-d', '-z', '--name-only', commit])).stdout);
  listed = { commit, folders };
  return folders;
}

function nextSaved(saved: Saved | null, head: string, paths: GitPath[] | null): Saved {
  const now = Date.now();
  const earlier = saved?.writes.filter(({ at }) => now - at < SAME_TIME_MS) ?? [];
  return { head, writes: [...earlier, { at: now, paths }] };
}

const suspectsOf = (saved: Saved | null): GitPath[] | null =>
  saved?.writes.every(({ paths }) => paths) ? saved.writes.flatMap(({ paths }) => paths ?? []) : null;

function savedIn(folder: string): { savedIndex: string; record: string; saved: Saved | null } {
  const record = join(folder, 'index.json');
  const saved = existsSync(record) ? JSON.parse(readFileSync(record, 'utf8')) : null;
  return { savedIndex: join(folder, 'index'), record, saved };
}

/** Call after changing these files' times, or each capture would read them, and the next reset write them, again. */
export async function noteNewTimes(workspace: Workspace, paths: GitPath[], env: Environment): Promise<void> {
  const { savedIndex, record, saved } = savedIn(workspace.folder);
  // It exits with 1 if a file differs from the index, and leaves that entry as it is.
  const refresh = (variables: Environment) =>
    gitIn(workspace, env, ['update-index', '-q', '--refresh'], { variables, exitCodes: [0, 1] });
  if (saved) writeFileSync(record, JSON.stringify({ ...saved, writes: [...saved.writes, { at: Date.now(), paths }] }));
  await Promise.all([refresh({}), saved && refresh({ GIT_INDEX_FILE: savedIndex })]);
}

/**
 * A clone of the user's file takes no room where the file system can share blocks, and keeps its old time, so that git
 * need not read it again at each look. Git then leaves it in place if it is what the commit has, and else replaces it.
 */
async function cloneLargeFiles(repository: Repository, workspace: Workspace, signal: AbortSignal): Promise<void> {
  const { root, source } = workspace;
  const paths = largeUncommittedIn(source).filter((path) => fileAt(source, path)?.isFile());
  if (paths.length === 0) return;
  for (const path of paths) {
    mkdirSync(onDisk(root, folderOf(path)), { recursive: true });
    await cloneInto(root, new Item(source, path, 'file', false), { source, env: repository.env, signal });
  }
  const add = ['update-index', '--add', '--remove', '-z', '--stdin'];
  await repository.gitIn(workspace, add, { input: joinFields(paths), signal });
}

/** Gives a workspace, new or used, the files and the index of a commit. It must have no index yet. */
export async function resetFiles(repository: Repository, workspace: Workspace, reset: Reset): Promise<void> {
  const { root, gitDir, folder } = workspace;
  const { head, isFromScratch, clean, signal } = reset;
  const run = (args: string[], call?: GitCall) => repository.gitIn(workspace, args, { signal, ...call });
  const checkOutAll = async (): Promise<null> => {
    await run(['read-tree', '--reset', '-u', head]);
    return null;
  };
  const checkOutTouched = async (): Promise<GitPath[]> => {
    const touched = splitFields((await run(['diff-files', '-z', '--name-only', '--ignore-submodules=dirty'])).stdout);
    if (touched.length > 0)
      await run(['checkout-index', '--force', '--index', '-z', '--stdin'], { input: joinFields(touched) });
    return touched;
  };

  const index = join(gitDir, 'index');
  const { savedIndex, record, saved } = savedIn(folder);
  const isUsed = readdirSync(root).some((name) => name !== '.git');
  const isKnown = saved !== null && !isFromScratch;
  if (isKnown) await copyIndex(savedIndex, index);
  // With no index this takes every file, and so also attributes that the commit does not have.
  else if (isUsed) await clean();
  else await cloneLargeFiles(repository, workspace, signal);
  let written = await (isKnown && saved.head === head ? checkOutTouched() : checkOutAll());
  if (isUsed) {
    await clean();
    if (await removeResidue(root, await foldersOf(repository, head), suspectsOf(saved))) written = await checkOutAll();
  }

  await copyIndex(index, savedIndex);
  writeFileSync(record, JSON.stringify(nextSaved(saved, head, written)));
}
