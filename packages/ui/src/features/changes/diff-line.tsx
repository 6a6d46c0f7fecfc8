import clsx from 'clsx';
import { Plus, UnfoldVertical } from 'lucide-react';
import { useState } from 'react';
import { Badge } from '../../components/badge.tsx';
import { Checkbox } from '../../components/checkbox.tsx';
import { CodeLine, LineNumber } from '../../components/code.tsx';
import type { Token } from '../../components/highlight.ts';
import type { DiffLine, Divider } from './diff-rows.ts';
import { t } from './messages.ts';

const LOOKS = { added: ['+', 'bg-good/12'], removed: ['−', 'bg-bad/12'], context: ['', ''] } as const;
/** A minified line would fill many screens, and take long to lay out. */
const SHOWN_LENGTH = 2000;

interface LineRowProps {
  line: DiffLine;
  number: number | undefined;
  tokens: Token[];
  onComment?(): void;
}

export function LineRow({ line, number, tokens, onComment }: LineRowProps) {
  const [isWhole, setWhole] = useState(false);
  const isCut = !isWhole && line.text.length > SHOWN_LENGTH;
  const [sign, background] = LOOKS[line.type];
  return (
    <div className={clsx('group relative', background)}>
      <div className="flex">
        <LineNumber value={number ?? null} />
        <span className="w-5 shrink-0 select-none text-center text-dim">{sign}</span>
        <CodeLine tokens={isCut ? [{ text: `${line.text.slice(0, SHOWN_LENGTH)}…` }] : tokens} />
      </div>
      {isCut && (
        <button type="button" className="ml-16 font-sans text-accent hover:underline" onClick={() => setWhole(true)}>
          {t('restOfLine')}
        </button>
      )}
      {line.lacksNewline && <p className="select-none pl-16 font-sans text-dim italic">{t('noNewline')}</p>}
      {onComment && (
        <button
          type="button"
          aria-label={t(line.type === 'removed' ? 'commentOnRemoved' : 'commentOn', { line: line.number })}
          onClick={onComment}
          className="absolute top-px left-11 flex size-4.5 items-center justify-center rounded bg-accent text-on-accent opacity-0 focus-visible:opacity-100 group-hover:opacity-100"
        >
          <Plus />
        </button>
      )}
    </div>
  );
}

interface DividerRowProps {
  divider: Divider;
  tick?: { state: boolean; onToggle(): void };
  /** Not where the whole file is marked as applied. */
  showsApplied: boolean;
  onReveal(): void;
}

export function DividerRow({ divider: { hunk, hidden }, tick, showsApplied, onReveal }: DividerRowProps) {
  const [from = 0, count = 0] = hunk?.newLines ? [hunk.newStart, hunk.newLines] : [hunk?.oldStart, hunk?.oldLines];
  const range = { from, to: from + count - 1, count };
  return (
    <div className="flex h-6.5 select-none items-center gap-3 whitespace-nowrap bg-raised font-sans text-dim">
      <span className="w-13 shrink-0 pl-3">
        {tick && (
          <Checkbox label={t('tickHunk', range)} {...tick} {...(hunk?.applied && { state: true, disabled: true })} />
        )}
      </span>
      {hunk && t('lines', range)}
      {showsApplied && hunk?.applied && <Badge tone="good">{t('applied')}</Badge>}
      {hidden > 0 && (
        <button type="button" className="flex items-center gap-1 hover:text-accent" onClick={onReveal}>
          <UnfoldVertical className="size-3!" />
          {t('reveal', { count: hidden })}
        </button>
      )}
    </div>
  );
}
