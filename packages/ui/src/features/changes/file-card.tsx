import type { ChangedFile } from '@zsw/core/contract';
import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Badge, LineCounts } from '../../components/badge.tsx';
import { Button, CopyButton } from '../../components/button.tsx';
import { PathActions } from '../../components/path.tsx';
import { revealHidden } from '../../components/reveal-hidden.ts';
import { formatCount } from '../../i18n/format.ts';
import { failureLine } from '../../i18n/host-wording.ts';
import { placeOfWork } from '../../runs/places.ts';
import { LINE_HEIGHT } from './blocks.tsx';
import { Conflict } from './conflict.tsx';
import { FileTick } from './file-list.tsx';
import { t } from './messages.ts';
import { isFolded, markCurrent, toggleFold, useReview } from './review.ts';
import { type DiffOptions, TextDiff } from './text-diff.tsx';
import { useDiff } from './use-diff.ts';

const KINDS: Record<string, 'symlink' | 'submodule'> = { 120000: 'symlink', 160000: 'submodule' };
const EXECUTABLE = '100755';
const NOTICE_HEIGHT = 44;
const DIVIDER_HEIGHT = 26;
/** The unchanged lines round one hunk. */
const CONTEXT_ROWS = 6;

export function guessBodyHeight({ folded, status, added, removed }: ChangedFile): number {
  if (folded || added + removed === 0) return NOTICE_HEIGHT;
  const context = status === 'added' || status === 'deleted' ? 0 : CONTEXT_ROWS;
  return DIVIDER_HEIGHT + LINE_HEIGHT * (added + removed + context);
}

function modeNote({ status, oldMode, newMode }: ChangedFile): string | undefined {
  if (status === 'deleted') return KINDS[oldMode] && t(KINDS[oldMode]);
  if (KINDS[newMode]) return t(KINDS[newMode]);
  if (oldMode === newMode) return undefined;
  if (KINDS[oldMode]) return t('mode', { from: oldMode, to: newMode });
  if (newMode === EXECUTABLE) return t('executable');
  return oldMode === EXECUTABLE ? t('notExecutable') : undefined;
}

type FileProps = DiffOptions & { from: string; to: string; file: ChangedFile };

export const FileCard = memo(function FileCard(props: FileProps) {
  const { id, file } = props;
  const { path, oldPath, status } = file;
  const folded = useReview(id, (review) => isFolded(review, file));
  const isCurrent = useReview(id, ({ current }) => current === path);
  const name = revealHidden(oldPath ? `${oldPath} → ${path}` : path);
  const mode = modeNote(file);
  const conflict = props.conflicts?.get(path);

  return (
    <div className="pb-3">
      <section
        aria-label={path}
        onPointerDown={() => markCurrent(id, file)}
        className={clsx('card overflow-clip', isCurrent && 'border-dim/50')}
      >
        <div className="sticky top-0 z-1 flex h-9 items-center gap-2 bg-panel pr-1 shadow-[0_1px_var(--color-line)]">
          {/* A narrow pane has no file list to tick it in. */}
          {props.ticking && (
            <span className="@xl:hidden pl-3">
              <FileTick id={id} file={file} />
            </span>
          )}
          <button
            type="button"
            title={name}
            aria-expanded={!folded}
            onClick={() => toggleFold(id, file)}
            className="flex h-full min-w-0 items-center gap-2 pl-3"
          >
            <ChevronRight className={clsx('text-dim', !folded && 'rotate-90')} />
            <span className="mono truncate">{name}</span>
          </button>
          {status !== 'modified' && <Badge>{t(`status-${status}`)}</Badge>}
          {mode && <Badge tone="attention">{mode}</Badge>}
          {file.applied && <Badge tone="good">{t('applied')}</Badge>}
          {conflict && <Badge tone="attention">{t('conflicting')}</Badge>}
          <span className="flex-1" />
          {/* A narrow column keeps its room for the name. */}
          <span className="contents @max-[19.5rem]:hidden">
            {file.added + file.removed > 0 && <LineCounts {...file} />}
            {status !== 'deleted' && <PathActions path={() => placeOfWork(id, path)} />}
            <CopyButton text={path} />
          </span>
        </div>
        {file.leftOut && <p className="border-b bg-attention/8 px-3 py-2">{t('wouldRemove')}</p>}
        {!folded && conflict && <Conflict conflict={conflict} onChoose={props.onChoose} />}
        {!folded && <FileBody {...props} />}
        {folded && file.folded && (
          <Notice text={`${t(file.folded)} ${t('foldedHint')}`}>
            <Button onClick={() => toggleFold(id, file)}>{t('show')}</Button>
          </Notice>
        )}
      </section>
    </div>
  );
});

function FileBody({ from, to, file, ...options }: FileProps) {
  const { data: diff, failure } = useDiff({ id: options.id, from, to }, file);
  if (failure) return <Notice text={failureLine(failure)} />;
  if (!diff) return <div aria-busy style={{ height: guessBodyHeight(file) }} />;
  switch (diff.kind) {
    case 'text':
      if (diff.hunks.length === 0) return <Notice text={t('sameContent')} />;
      return (
        <TextDiff
          path={file.path}
          diff={diff}
          {...options}
          ticking={!file.applied && !file.leftOut && options.ticking}
        />
      );
    case 'image':
      return (
        <div className="flex items-start justify-center gap-5 p-4">
          <Picture label={t('before')} url={diff.before} />
          <Picture label={t('after')} url={diff.after} />
        </div>
      );
    default: {
      const sizes = t('sizes', { before: formatCount(diff.oldSize), after: formatCount(diff.newSize) });
      return <Notice text={`${t(diff.kind)} ${sizes}`} />;
    }
  }
}

function Notice({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <div className="flex min-h-11 items-center gap-3 py-1.5 pr-2 pl-3">
      <p className="verbatim flex-1 text-dim">{text}</p>
      {children}
    </div>
  );
}

function Picture({ label, url }: { label: string; url: string | null }) {
  return (
    url && (
      <figure className="min-w-0">
        <figcaption className="pb-1 text-dim text-xs">{label}</figcaption>
        <img
          src={url}
          alt={label}
          className="max-h-96 min-w-16 rounded border bg-[repeating-conic-gradient(#999_0_25%,#bbb_0_50%)] bg-size-[16px_16px]"
        />
      </figure>
    )
  );
}
