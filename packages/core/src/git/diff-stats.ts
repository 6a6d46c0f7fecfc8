import { MODES, type TreeChange } from './entries.ts';
import { type GitPath, splitFields } from './paths.ts';
import type { Repository } from './repository.ts';

export interface FileStats extends TreeChange {
  oldPath: GitPath | null;
  added: number;
  removed: number;
  binary: boolean;
}

/** `size` is in bytes, of the new file or else of the deleted one. */
export type SizedFile = FileStats & { size: number };

export const namesOf = ({ path, oldPath }: FileStats): GitPath[] => (oldPath ? [path, oldPath] : [path]);

const DIFF = ['diff-tree', '-r', '-z', '--raw', '--numstat', '--find-renames', '-l1000', '--ignore-submodules=none'];

/** The changed files as a reader sees them, with renames found. */
export async function diffStats(repository: Repository, from: string, to: string): Promise<FileStats[]> {
  return from === to ? [] : parseStats((await repository.git([...DIFF, from, to])).stdout);
}

/** The same, with the bytes of a patch that `git apply` takes. */
export async function patchOf(
  repository: Repository,
  from: string,
  to: string,
): Promise<{ files: FileStats[]; bytes: Buffer }> {
  if (from === to) return { files: [], bytes: Buffer.alloc(0) };
  const { stdout } = await repository.git([...DIFF, '-p', '--binary', '--full-index', from, to]);
  // An empty field parts the lists from the patch.
  const end = stdout.indexOf('\0\0') + 1;
  return { files: parseStats(stdout.subarray(0, end)), bytes: stdout.subarray(end + 1) };
}

export async function withSizes(repository: Repository, files: FileStats[]): Promise<SizedFile[]> {
  const sizes = await repository.sizes(
    files.map(({ before, after }) => (after.mode === MODES.absent ? before : after).id),
  );
  return files.map((file, index) => ({ ...file, size: sizes[index] ?? 0 }));
}

function parseStats(output: Buffer): FileStats[] {
  const fields = splitFields(output);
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
