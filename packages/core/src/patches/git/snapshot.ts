import { existsSync } from 'node:fs';
import { copyFile, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { type Checkout, type GitCall, gitIn } from './checkout.ts';
import { isSetToConvert, withBytesOnDisk } from './conversions.ts';
import { entriesIn, fileAt, statAt } from './disk.ts';
import { type GitPath, joinFields, splitFields } from './paths.ts';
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
  /** The index tells git to overlook some files. */
  overlooks: boolean;
  /** What git read from the disk. For other files it trusted the index. */
  read: Set<GitPath>;
}

/** Git reads again any file that is as new as the index, so the copy must be no newer than the original. */
async function copyIndex(from: string, to: string): Promise<void> {
  if (!existsSync(from)) return;
  const seconds = Math.floor((await stat(from)).mtimeMs / 1000);
  await copyFile(from, to);
  await utimes(to, seconds, seconds);
}

/** Records a checkout as it is, on a copy of its index. `evenIfIgnored` names files to take in any case. */
export function snapshot(repository: Repository, checkout: Checkout, evenIfIgnored: GitPath[] = []): Promise<Snapshot> {
  return repository.withIndex(async (variables) => {
    const run = (args: string[], call?: GitCall) => gitIn(checkout, repository.env, args, { variables, ...call });
    await copyIndex(join(checkout.gitDir, 'index'), variables.GIT_INDEX_FILE);
    const [{ stdout }, setToConvert] = await Promise.all([
      run(['ls-files', '-z', '-v', '--stage']),
      isSetToConvert(checkout, repository.env),
    ]);
    const listing = `\0${stdout.toString('latin1')}`;
    const listed = (pattern: RegExp): GitPath[] => [...listing.matchAll(pattern)].map(([, path = '']) => path);

    // Edits under assume-unchanged and skip-worktree count. A file that a sparse checkout leaves out is not deleted.
    const overlooked = listed(/\0[a-zS] [^\t]+\t([^\0]+)/g);
    const stats = await Promise.all(overlooked.map((path) => statAt(checkout.root, path)));
    const input = joinFields(overlooked.filter((_, index) => stats[index]));
    for (const flag of input.length > 0 ? ['--no-assume-unchanged', '--no-skip-worktree'] : []) {
      await run(['update-index', flag, '-z', '--stdin'], { input });
    }

    // Left in, a nested repository would have git run inside it, under settings that an agent may have written.
    const nested: GitPath[] = [];
    for (const path of listed(/\0. 160000 [^\t]+\t([^\0]+)/g)) {
      if ((await entriesIn(checkout.root, path))?.length) nested.push(path);
    }
    const addAll = () =>
      run(['add', '--all', '--sparse', '--verbose', '--pathspec-from-file=-', '--pathspec-file-nul'], {
        input: joinFields(['.', ...nested.map((path) => `:(exclude,literal)${path}`)]),
      });
    const added = await addAll().catch(async () => {
      // Either a file vanished as git read it, or a nested repository has no commit. Those are listed with a slash.
      const untracked = splitFields((await run(['ls-files', '-z', '--others', '--exclude-standard'])).stdout);
      const repositories = untracked.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
      nested.push(...repositories);
      return addAll();
    });

    const forced = [];
    for (const path of new Set(evenIfIgnored)) if (await fileAt(checkout.root, path)) forced.push(path);
    if (forced.length > 0) await run(['update-index', '--add', '-z', '--stdin'], { input: joinFields(forced) });

    const storedTree = (await run(['write-tree'])).text;
    const converts = setToConvert || listing.includes('.gitattributes') || added.stdout.includes('.gitattributes');
    const tree = converts ? await withBytesOnDisk(repository, checkout, variables, storedTree) : storedTree;
    const lines = added.stdout.toString('latin1').matchAll(/^add '(.*)'$/gm);
    const read = new Set(lines.map(([, path = '']) => path));
    return { tree, storedTree, converts, nested, overlooks: overlooked.length > 0, read };
  });
}
