import type { Hunk } from '@zsw/core/contract';
import { revealHidden } from '../../components/reveal-hidden.ts';

export interface DiffLine {
  type: 'added' | 'removed' | 'context';
  /** In the old file for a removed line, and otherwise in the new. */
  number: number;
  oldNumber: number;
  text: string;
  lacksNewline?: boolean;
}

/** Stands before a hunk, or without one at the end. `hidden` counts the unchanged lines that it can reveal. */
export interface Divider {
  type: 'divider';
  index: number;
  hunk?: Hunk;
  hidden: number;
}

export interface LinePair {
  type: 'pair';
  left?: DiffLine;
  right?: DiffLine;
}

export type DiffRow = DiffLine | Divider;

/** Carriage returns are noise where every line has one, and may be the whole change where not. */
function mixesLineEndings(hunks: Hunk[]): boolean {
  const ended = hunks.flatMap(({ lines }) =>
    lines.filter((line, index) => !line.startsWith('\\') && !lines[index + 1]?.startsWith('\\')),
  );
  return new Set(ended.map((line) => line.endsWith('\r'))).size > 1;
}

/** `revealed` holds the indexes of the dividers whose unchanged lines are wanted. */
export function diffRows(hunks: Hunk[], newText: string | null, revealed: ReadonlySet<number>): DiffRow[] {
  const file = newText ? newText.replace(/\n$/, '').split('\n') : [];
  const carriageReturn = mixesLineEndings(hunks) ? '␍' : '';
  const rows: DiffRow[] = [];
  let [oldNumber, newNumber] = [1, 1];

  function addLine(type: DiffLine['type'], raw: string): void {
    const text = revealHidden(raw.replace(/\r$/, carriageReturn));
    rows.push({ type, number: type === 'removed' ? oldNumber : newNumber, oldNumber, text });
    if (type !== 'added') oldNumber++;
    if (type !== 'removed') newNumber++;
  }

  for (const [index, hunk] of [...hunks, undefined].entries()) {
    const unchanged = file.slice(newNumber - 1, hunk && hunk.newStart - 1);
    if (revealed.has(index)) for (const line of unchanged) addLine('context', line);
    const hidden = revealed.has(index) ? 0 : unchanged.length;
    if (hunk || hidden > 0) rows.push({ type: 'divider', index, hunk, hidden });
    if (!hunk) break;
    [oldNumber, newNumber] = [hunk.oldStart, hunk.newStart];
    for (const line of hunk.lines) {
      if (line.startsWith('\\')) (rows.at(-1) as DiffLine).lacksNewline = true;
      else addLine(line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'context', line.slice(1));
    }
  }
  return rows;
}

/** Sets each added line beside the removed one that it follows in turn. */
export function sideBySide(rows: DiffRow[]): (LinePair | Divider)[] {
  const result: (LinePair | Divider)[] = [];
  let firstUnpaired = 0;
  for (const row of rows) {
    if (row.type === 'removed') result.push({ type: 'pair', left: row });
    else if (row.type === 'added') {
      result[firstUnpaired] = { ...(result[firstUnpaired] as LinePair | undefined), type: 'pair', right: row };
      firstUnpaired++;
    } else firstUnpaired = result.push(row.type === 'divider' ? row : { type: 'pair', left: row, right: row });
  }
  return result;
}
