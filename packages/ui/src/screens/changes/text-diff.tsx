import type { Hunk } from '@zsw/core/contract';
import clsx from 'clsx';
import { useMemo } from 'react';
import { CodeLine, LineNumber } from '../../components/code.tsx';
import { highlightLines, type Token } from '../../components/highlight.ts';
import { VirtualList } from '../../components/virtual-list.tsx';
import { type DiffLine, type DiffRow, diffRows } from './diff-rows.ts';
import { t } from './messages.ts';

const LOOKS = { added: ['+', 'bg-good/12'], removed: ['−', 'bg-bad/12'], context: ['', ''] } as const;

/** Each side is coloured by itself, since the two interleaved are not code. */
function highlightRows(rows: DiffRow[], path: string): Map<DiffRow, Token[]> {
  const side = (type: DiffLine['type']) => {
    const lines = rows.filter((row): row is DiffLine => row.type === type || row.type === 'context');
    const texts = lines.map(({ text }) => text);
    return highlightLines(texts, path).map((tokens, index) => [lines[index] as DiffRow, tokens] as const);
  };
  return new Map([...side('removed'), ...side('added')]);
}

export function TextDiff({ path, hunks }: { path: string; hunks: Hunk[] }) {
  const rows = useMemo(() => diffRows(hunks), [hunks]);
  const tokens = useMemo(() => highlightRows(rows, path), [rows, path]);
  return (
    <VirtualList label={t('diff', { path })} items={rows} rowHeight={20} className="mono flex-1">
      {(row) => {
        if (row.type === 'hunk') return <p className="select-none bg-accent/8 py-0.5 pl-27 text-dim">{row.text}</p>;
        if (row.type === 'no-newline') return <p className="select-none pl-27 text-dim italic">{t('noNewline')}</p>;
        const [sign, background] = LOOKS[row.type];
        return (
          <div className={clsx('flex', background)}>
            <LineNumber value={row.oldNumber} />
            <LineNumber value={row.newNumber} />
            <span className="w-5 shrink-0 select-none text-center text-dim">{sign}</span>
            <CodeLine tokens={tokens.get(row) ?? []} />
          </div>
        );
      }}
    </VirtualList>
  );
}
