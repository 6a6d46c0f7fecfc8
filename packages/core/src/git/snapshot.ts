import { existsSync } from 'node:fs';
import { copyFile, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { isWorkspace } from '../system/workspace.ts';
import { editsHiddenIn } from './backdated.ts';
import { type Checkout, type GitCall, gitIn } from './checkout.ts';
import { hasAttributesFile, readSettings, withBytesOnDisk } from './conversions.ts';
import { differencesIn } from './differences.ts';
import { entriesIn, fileAt, ownStatAt, statAt } from './disk.ts';
import { deletedBy, writtenBy } from './entries.ts';
import { addLargeFiles } from './large-uncommitted.ts';
import { spellingTest } from './letter-case.ts';
import { takeObjects } from './objects.ts';
import { those } from './paced.ts';
import { foldersAbove, type GitPath, joinFields, onDisk } from './paths.ts';
import type { Repository } from './repository.ts';

export interface Snapshot {
  /** Every file that git does not ignore, with the bytes that it has on disk. */
  tree: string;
  /** The same files as git would commit them, line endings converted. */
  storedTree: string;
  /** Whether the two can differ here. */
  converts: boolean;
  /** Repositories within the checkout, submodules among them. Their files are in neither tree. */
  nested: GitPath[];
  /** Folders and files that zsw is not permitted to read. The trees have them as the index does. */
  unreadable: GitPath[];
  /** Git overlooks some files, because the index tells it to, or for their times or the letter case of their names. */
  overlooks: boolean;
  /** What git read from the disk. For other files it trusted the index. */
  read: Set<GitPath>;
  /** If asked for: the outermost paths that the index lacks, ignored or not. A folder's ends in a slash. */
  others: GitPath[];
}

export interface SnapshotOptions {
  evenIfIgnored?: GitPath[];
  /** Also finds the edits that git's own status misses, which takes a longer listing of the index. */
  doubtsTimes?: boolean;
  listsOthers?: boolean;
}

/** The entries of an index that need care. */
interface Exceptions {
  overlooked: GitPath[];
  submodules: GitPath[];
  hasAttributes: boolean;
}

/** Git 2.40 and later then write an index faster. Only for a copy: libgit2 before 1.8 cannot read the result. */
const NO_CHECKSUM = 'index.skipHash=true';

/** Git reads again any file that is as new as the index, so the copy must be no newer than the original. */
export async function copyIndex(from: string, to: string): Promise<void> {
  if (!existsSync(from)) return;
  const seconds = Math.floor((await stat(from)).mtimeMs / 1000);
  await copyFile(from, to);
  await utimes(to, seconds, seconds);
}

/** `ls-files -v --others` puts those first. */
function splitListing(whole: string): { others: GitPath[]; listing: string } {
  const records = [...whole.matchAll(/\? ([^\0]+)\0/gy)];
  const length = records.reduce((sum, [record]) => sum + record.length, 0);
  return { others: records.map(([, path = '']) => path), listing: whole.slice(length) };
}

/** With `--debug`, a record follows the flags of the one before it, and not a NUL. */
function exceptionsIn(listing: string, isDebug: boolean): Exceptions {
  const before = isDebug ? '\\tflags: \\w+\\n' : '\\0';
  const listed = (record: string): GitPath[] =>
    [...listing.matchAll(new RegExp(`(?:^|${before})${record}[^\\t]+\\t([^\\0]+)`, 'g'))].map(([, path = '']) => path);
  return {
    // The first tests are many times quicker, and mostly settle it.
    overlooked: /^[a-zS] /.test(listing) || /[\0\n][a-zS] \d/.test(listing) ? listed('[a-zS] ') : [],
    submodules: listing.includes(' 160000 ') ? listed('. 160000 ') : [],
    hasAttributes: listing.includes('.gitattributes'),
  };
}

/** Git obeys a .gitattributes even where it is told to ignore that file. */
const hasAttributesAbove = (root: string, paths: GitPath[]): boolean =>
  new Set(['.', ...paths.flatMap(foldersAbove)])
    .values()
    .some((folder) => existsSync(onDisk(root, `${folder}/.gitattributes`)));

/** Records a checkout as it is, on a copy of its index. It does what `git add --all` does, but learns more. */
export function snapshot(repository: Repository, checkout: Checkout, options: SnapshotOptions = {}): Promise<Snapshot> {
  const { root } = checkout;
  const { env } = repository;
  const { doubtsTimes = false, listsOthers = false, evenIfIgnored = [] } = options;
  const extras = [...(doubtsTimes ? ['--debug'] : []), ...(listsOthers ? ['--others', '--directory'] : [])];
  return repository.withIndex(async (variables) => {
    const settings = [NO_CHECKSUM];
    const run = (args: string[], call?: GitCall) => gitIn(checkout, env, args, { variables, settings, ...call });
    const update = async (flags: string[], paths: GitPath[]): Promise<void> => {
      if (paths.length > 0) await run(['update-index', ...flags, '-z', '--stdin'], { input: joinFields(paths) });
    };
    await copyIndex(join(checkout.gitDir, 'index'), variables.GIT_INDEX_FILE);
    // After the copy, since git writes an object before it puts that in the index.
    if (isWorkspace(checkout)) await takeObjects(repository, checkout);
    const [{ stdout }, { isSetToConvert, ignoresCase }] = await Promise.all([
      run(['ls-files', '-z', '-v', '--stage', ...extras]),
      readSettings(checkout, env),
    ]);
    const { others, listing } = splitListing(stdout.toString('latin1'));
    const { overlooked, submodules, hasAttributes } = exceptionsIn(listing, doubtsTimes);
    const hidden = doubtsTimes ? await editsHiddenIn(root, listing) : [];

    // An entry that is put in again has no times, so git reads its file.
    if (hidden.length > 0) await run(['update-index', '-z', '--index-info'], { input: joinFields(hidden) });
    // Edits under assume-unchanged and skip-worktree count. A file that a sparse checkout leaves out is not deleted.
    await update(['--no-assume-unchanged'], overlooked);
    await update(['--no-skip-worktree'], await those(overlooked, (path) => statAt(root, path)));

    const isSpelledSo = spellingTest(root);
    const [{ untracked, repositories, respelled, unreadable, ...differences }, populated, forced] = await Promise.all([
      differencesIn({ root, run, ignoresCase }),
      those(submodules, (path) => entriesIn(root, path)?.length),
      those(evenIfIgnored, (path) => fileAt(root, path) && (!ignoresCase || isSpelledSo(path))),
    ]);
    const touched = differences.touched.filter(({ path }) => !populated.includes(path));
    const removed = deletedBy(touched);
    // Git lists nothing of a repository that has taken the name of a file in the index.
    const supplanted = await those(removed, (path) => ownStatAt(root, `${path}/.git`));
    const read = new Set([...writtenBy(touched), ...untracked, ...forced, ...respelled.added]);
    for (const path of respelled.removed) read.delete(path);
    // First, because a folder may have become a file or a link.
    await update(['--force-remove'], [...removed, ...respelled.removed]);
    const large = await addLargeFiles(repository, checkout, read, run);
    await update(['--add', '--remove', '--replace'], [...read.difference(large.added)]);

    const storedTree = (await run(['write-tree'])).text;
    const converts =
      isSetToConvert ||
      hasAttributes ||
      hasAttributesFile(checkout, env) ||
      hasAttributesAbove(root, [...read, ...removed]);
    return {
      tree: converts ? await withBytesOnDisk(repository, checkout, variables, storedTree, large.sizes) : storedTree,
      storedTree,
      converts,
      nested: [...populated, ...supplanted, ...repositories],
      unreadable,
      overlooks: overlooked.length > 0 || hidden.length > 0 || respelled.added.length > 0,
      read,
      others,
    };
  });
}
