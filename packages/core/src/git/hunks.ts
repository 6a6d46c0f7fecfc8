import type { Hunk } from '../contract/index.ts';
import { MODES, type TreeChange, type TreeEntry } from './entries.ts';
import type { Repository } from './repository.ts';

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Only `git diff` compares two blobs, so everything that the user's settings could change is spelled out. */
const DIFF = [
  'diff',
  '--text',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--unified=3',
  '--inter-hunk-context=0',
  '--diff-algorithm=myers',
  '--indent-heuristic',
];

const blobIds = (repository: Repository, entries: TreeEntry[]): Promise<string[]> =>
  Promise.all(entries.map(({ mode, id }) => (mode === MODES.absent ? repository.writeBlob(Buffer.alloc(0)) : id)));

export async function diffOf(repository: Repository, { before, after }: TreeChange): Promise<Buffer> {
  return (await repository.git([...DIFF, ...(await blobIds(repository, [before, after]))])).stdout;
}

export function parseHunks(diff: Buffer): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of diff.toString().split('\n').slice(0, -1)) {
    const [header, oldStart, oldLines = 1, newStart, newLines = 1] = HEADER.exec(line) ?? [];
    if (!header) hunks.at(-1)?.lines.push(line);
    else {
      hunks.push({
        oldStart: Number(oldStart),
        oldLines: Number(oldLines),
        newStart: Number(newStart),
        newLines: Number(newLines),
        lines: [],
      });
    }
  }
  return hunks;
}

/** The old file with only these hunks made. Lines are copied from the two files, so no byte is ever decoded. */
export async function blobWithHunks(
  repository: Repository,
  { before, after }: TreeChange,
  hunks: Hunk[],
): Promise<string> {
  const blobs = await repository.readBlobs(await blobIds(repository, [before, after]));
  const [oldLines = [], newLines = []] = blobs.map((blob) => blob.toString('latin1').split(/(?<=\n)/));
  // An empty range is numbered by the line before it.
  const indexOf = (start: number, length: number): number => (length === 0 ? start : start - 1);
  const parts: string[][] = [];
  let copied = 0;
  for (const hunk of hunks) {
    const from = indexOf(hunk.oldStart, hunk.oldLines);
    const to = indexOf(hunk.newStart, hunk.newLines);
    parts.push(oldLines.slice(copied, from), newLines.slice(to, to + hunk.newLines));
    copied = from + hunk.oldLines;
  }
  parts.push(oldLines.slice(copied));
  return repository.writeBlob(Buffer.from(parts.flat().join(''), 'latin1'));
}
