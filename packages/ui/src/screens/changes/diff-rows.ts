import type { Hunk } from '@zsw/core/contract';

export interface DiffLine {
  type: 'added' | 'removed' | 'context';
  oldNumber: number | null;
  newNumber: number | null;
  text: string;
}

export type DiffRow = DiffLine | { type: 'hunk'; text: string } | { type: 'no-newline' };

export function diffRows(hunks: Hunk[]): DiffRow[] {
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
    let [oldNumber, newNumber] = [oldStart, newStart];
    const toRow = (line: string): DiffRow => {
      if (line.startsWith('\\')) return { type: 'no-newline' };
      const type = line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'context';
      return {
        type,
        oldNumber: type === 'added' ? null : oldNumber++,
        newNumber: type === 'removed' ? null : newNumber++,
        text: line.slice(1).replace(/\r$/, ''),
      };
    };
    return [{ type: 'hunk', text: `@@ −${oldStart},${oldLines} +${newStart},${newLines} @@` }, ...lines.map(toRow)];
  });
}
