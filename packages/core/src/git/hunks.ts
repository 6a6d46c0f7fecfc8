import type { Hunk } from '../contract/index.ts';
import { MODES, type TreeChange, type TreeEntry } from './entries.ts';
import type { Repository } from './repository.ts';

type Sides = Pick<TreeChange, 'before' | 'after'>;
/** Lines from the first index up to the second. */
type Range = [number, number];

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Only `git diff` compares two blobs, so everything that the user's settings could change is spelled out. */
const DIFF = [
  'diff',
  '--text',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--inter-hunk-context=0',
  '--diff-algorithm=myers',
  '--indent-heuristic',
];

const blobIds = (repository: Repository, entries: TreeEntry[]): Promise<string[]> =>
  Promise.all(entries.map(({ mode, id }) => (mode === MODES.absent ? repository.writeBlob(Buffer.alloc(0)) : id)));

export async function diffOf(repository: Repository, { before, after }: Sides, context = 3): Promise<Buffer> {
  return (await repository.git([...DIFF, `--unified=${context}`, ...(await blobIds(repository, [before, after]))]))
    .stdout;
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

/** An empty range is numbered by the line before it. */
const rangeOf = (start: number, length: number): Range =>
  length === 0 ? [start, start] : [start - 1, start - 1 + length];
const oldRange = (hunk: Hunk): Range => rangeOf(hunk.oldStart, hunk.oldLines);
const newRange = (hunk: Hunk): Range => rangeOf(hunk.newStart, hunk.newLines);

/** An empty range is a place between lines, and counts at either end of the other. */
const overlaps = ([a, b]: Range, [c, d]: Range): boolean => (a === b || c === d ? a <= d && c <= b : a < d && c < b);

const editsBetween = async (repository: Repository, before: TreeEntry, after: TreeEntry): Promise<Hunk[]> =>
  before.id === after.id ? [] : parseHunks(await diffOf(repository, { before, after }, 0));

/** Marks the hunks whose lines are in `applied` as they are in `after`. */
export async function markApplied(
  repository: Repository,
  hunks: Hunk[],
  { applied, after }: { applied: TreeEntry; after: TreeEntry },
): Promise<Hunk[]> {
  const pending = (await editsBetween(repository, applied, after)).map(newRange);
  return hunks.map((hunk) =>
    pending.some((range) => overlaps(range, newRange(hunk))) ? hunk : { ...hunk, applied: true },
  );
}

/**
 * The `applied` file with these hunks made, each in the place of whatever earlier version of it was applied.
 * Lines are copied from the three files, so no byte is ever decoded.
 */
export async function blobWithHunks(
  repository: Repository,
  { before, after, applied }: Sides & { applied: TreeEntry },
  hunks: Hunk[],
): Promise<string> {
  const blobs = await repository.readBlobs(await blobIds(repository, [before, after, applied]));
  const [oldLines = [], newLines = [], appliedLines = []] = blobs.map((blob) =>
    blob.toString('latin1').split(/(?<=\n)/),
  );
  const kept = (await editsBetween(repository, before, applied)).filter(
    (edit) => !hunks.some((hunk) => overlaps(oldRange(edit), oldRange(hunk))),
  );
  const from = (lines: string[]) => (hunk: Hunk) => ({ range: oldRange(hunk), lines: lines.slice(...newRange(hunk)) });
  const edits = [...hunks.map(from(newLines)), ...kept.map(from(appliedLines))].sort((a, b) => a.range[0] - b.range[0]);
  const parts: string[][] = [];
  let copied = 0;
  for (const { range, lines } of edits) {
    parts.push(oldLines.slice(copied, range[0]), lines);
    copied = range[1];
  }
  parts.push(oldLines.slice(copied));
  return repository.writeBlob(Buffer.from(parts.flat().join(''), 'latin1'));
}
