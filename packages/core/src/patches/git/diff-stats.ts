import { type GitPath, splitFields } from './paths.ts';
import type { Repository, TreeChange } from './repository.ts';

export interface FileStats extends TreeChange {
  oldPath: GitPath | null;
  added: number;
  removed: number;
  binary: boolean;
}

const DIFF = ['diff-tree', '-r', '--find-renames', '-l1000', '--ignore-submodules=none'];

export async function patchBytes(repository: Repository, from: string, to: string): Promise<Buffer> {
  if (from === to) return Buffer.alloc(0);
  return (await repository.git([...DIFF, '-p', '--binary', '--full-index', from, to])).stdout;
}

/** The changed files as a reader sees them, with renames found. */
export async function diffStats(repository: Repository, from: string, to: string): Promise<FileStats[]> {
  if (from === to) return [];
  const fields = splitFields((await repository.git([...DIFF, '-z', '--raw', '--numstat', from, to])).stdout);
  let position = 0;
  const next = (): string => fields[position++] ?? '';

  // All the raw records come first, and then the counts in the same order.
  const files: Omit<FileStats, 'added' | 'removed' | 'binary'>[] = [];
  while (fields[position]?.startsWith(':')) {
    const [oldMode = '', newMode = '', oldId = '', newId = '', status = ''] = next().slice(1).split(' ');
    const oldPath = status.startsWith('R') ? next() : null;
    files.push({ oldPath, path: next(), before: { mode: oldMode, id: oldId }, after: { mode: newMode, id: newId } });
  }
  return files.map((file) => {
    const [added, removed] = next().split('\t');
    if (file.oldPath) position += 2;
    return { ...file, added: Number(added) || 0, removed: Number(removed) || 0, binary: added === '-' };
  });
}
