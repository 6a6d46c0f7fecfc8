// No index of the user's has the hash of an untracked or edited file, so git would read a large one for every snapshot.
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { revisionOf } from '../system/files.ts';
import type { GitResult } from '../system/git.ts';
import type { Checkout, GitCall } from './checkout.ts';
import { fileAt, statAt } from './disk.ts';
import { those } from './paced.ts';
import { displayPath, foldersAbove, type GitPath, isUnicode, joinFields, splitFields } from './paths.ts';
import type { Repository } from './repository.ts';

const LARGE_BYTES = 8 * 1024 ** 2;
/** A write within one tick of the file system's clock leaves a file's times as they were. The coarsest has 2 s. */
const SETTLED_MS = 2000;
/** Compressing takes several times as long as hashing, and large files are mostly compressed already. */
const UNCOMPRESSED = ['core.looseCompression=0', 'pack.compression=0'];

interface Hashed {
  revision: string;
  mode: string;
  id: string;
  size: number;
}

/** By the checkout's root, as its last snapshot found them. */
const remembered = new LRUCache<string, Map<GitPath, Hashed>>({ max: 256 });

/** Attributes decide what git makes of a file. */
function revisionAt({ root, commonDir }: Checkout, path: GitPath): string {
  const attributes = ['.', ...foldersAbove(path)].map((folder) => join(root, displayPath(folder), '.gitattributes'));
  return revisionOf([join(root, displayPath(path)), join(commonDir, 'info/attributes'), ...attributes]);
}

/** The large files that were uncommitted at the checkout's last snapshot. */
export const largeUncommittedIn = (root: string): GitPath[] => [...(remembered.get(root)?.keys() ?? [])];

/**
 * Puts the large files among these paths in the index that `run` works on, reading only those that have changed.
 * `sizes` is of the others, for which the index has none.
 */
export async function addLargeFiles(
  repository: Repository,
  checkout: Checkout,
  paths: Iterable<GitPath>,
  run: (args: string[], call?: GitCall) => Promise<GitResult>,
): Promise<{ added: Set<GitPath>; sizes: Map<GitPath, number> }> {
  const { root } = checkout;
  const isLarge = (path: GitPath): unknown =>
    (statAt(root, path)?.size ?? 0) >= LARGE_BYTES && isUnicode(path) && fileAt(root, path);
  const large = await those(paths, (path) => ifPermitted(() => isLarge(path)));
  const earlier = [...(remembered.get(root) ?? [])];
  const unchanged = earlier.filter(
    ([path, { revision }]) => large.includes(path) && revision === revisionAt(checkout, path),
  );
  const stored = await repository.typesOf(unchanged.map(([, { id }]) => id));
  const known = new Map(unchanged.filter(([, { id }]) => stored.has(id)));
  const sizes = new Map([...known].map(([path, { size }]) => [path, size]));
  if (known.size > 0) {
    const input = joinFields([...known].map(([path, { mode, id }]) => `${mode} ${id}\t${path}`));
    await run(['update-index', '-z', '--index-info'], { input });
  }

  const unknown = large.filter((path) => !known.has(path));
  if (unknown.length > 0) {
    const settled = new Map<GitPath, Pick<Hashed, 'revision' | 'size'>>();
    for (const path of unknown) {
      const [revision, stats] = [revisionAt(checkout, path), statAt(root, path)];
      if (stats && Date.now() - stats.ctimeMs > SETTLED_MS) settled.set(path, { revision, size: stats.size });
    }
    await run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      input: joinFields(unknown),
      settings: UNCOMPRESSED,
    });
    for (const record of splitFields((await run(['ls-files', '-z', '--stage'])).stdout)) {
      const [, mode = '', id = '', path = ''] = /^(\d+) (\w+) 0\t(.+)$/s.exec(record) ?? [];
      const before = settled.get(path);
      if (before) known.set(path, { ...before, mode, id });
    }
  }
  remembered.set(root, known.size > 0 ? known : undefined);
  return { added: new Set(large), sizes };
}

/** Git reports a file that cannot be looked at. */
function ifPermitted(look: () => unknown): unknown {
  try {
    return look();
  } catch {
    return false;
  }
}
