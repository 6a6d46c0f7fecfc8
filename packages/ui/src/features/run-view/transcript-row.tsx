import type { TranscriptItem } from '@zsw/core/contract';
import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Markdown } from '../../components/markdown.tsx';
import { Note } from '../../components/states.tsx';
import { formatTime } from '../../i18n/format.ts';
import { hostWords } from '../../i18n/host-wording.ts';
import { StateIcon } from '../../runs/status.tsx';
import { t } from './messages.ts';

interface RowProps<Item = TranscriptItem> {
  item: Item;
  isOpen: boolean;
  onToggle(seq: number): void;
}

export const TranscriptRow = memo(function TranscriptRow(props: RowProps) {
  return (
    <div className="mx-auto max-w-3xl px-5 py-1.5">
      <Content {...props} />
    </div>
  );
});

function Content(props: RowProps) {
  const { item } = props;
  switch (item.type) {
    case 'text':
      return <Markdown text={item.text} />;
    case 'tool':
      return <ToolCall {...props} item={item} />;
    case 'user':
      return (
        <div tabIndex={0} className="max-h-96 overflow-y-auto rounded-lg border bg-raised px-3 py-2">
          {item.steered && <p className="text-[11px] text-dim">{t('steered')}</p>}
          <p className="verbatim">{item.text}</p>
        </div>
      );
    case 'thinking':
      return (
        <Fold {...props} summary={<span className="text-dim">{t('thinking')}</span>}>
          <p className="verbatim border-t px-3 py-2 text-dim">{item.text}</p>
        </Fold>
      );
    case 'notice':
      if (item.level !== 'info') return <Note level={item.level} title={hostWords(item.text)} />;
      return (
        <p className="flex gap-3">
          <time className="mono shrink-0 text-dim">{formatTime(item.at)}</time>
          <span className="verbatim">{hostWords(item.text)}</span>
        </p>
      );
  }
}

function Fold({ item, isOpen, onToggle, summary, children }: RowProps & { summary: ReactNode; children: ReactNode }) {
  return (
    <div className="card">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => onToggle(item.seq)}
        className="flex h-7.5 w-full items-center gap-2 rounded-lg px-2 text-left hover:bg-raised/60"
      >
        <ChevronRight className={clsx('text-dim transition-transform', isOpen && 'rotate-90')} />
        {summary}
      </button>
      {isOpen && children}
    </div>
  );
}

const BLOCK = 'mono verbatim max-h-80 overflow-y-auto border-t px-3 py-2';

function ToolCall(props: RowProps<Extract<TranscriptItem, { type: 'tool' }>>) {
  const { name, subject, input, text, state } = props.item;
  const summary = (
    <>
      <span className="mono text-accent">{name}</span>
      <span className="mono flex-1 truncate">{subject}</span>
      {state === 'running' && <StateIcon state="running" />}
      {state === 'failed' && <span className="shrink-0 pr-1 text-bad text-xs">{t('toolFailed')}</span>}
      {state === 'done' && text && (
        <span className="shrink-0 pr-1 text-dim text-xs">
          {t('lines', { count: text.trimEnd().split('\n').length })}
        </span>
      )}
    </>
  );
  return (
    <Fold {...props} summary={summary}>
      <pre tabIndex={0} className={clsx(BLOCK, 'text-dim')}>
        {input}
      </pre>
      {text && (
        <pre tabIndex={0} className={BLOCK}>
          {text}
        </pre>
      )}
    </Fold>
  );
}
