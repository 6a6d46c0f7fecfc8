import type { ChangedFile } from '@zsw/core/contract';
import clsx from 'clsx';
import { useEffect } from 'react';
import { LineCounts } from '../../components/badge.tsx';
import { Checkbox } from '../../components/checkbox.tsx';
import { VirtualRows } from '../../components/virtual-list.tsx';
import { tickFiles } from './accepted.ts';
import { PatchSize } from './apply.tsx';
import { t } from './messages.ts';
import { jumpTo, unapplied, useCurrentIndex, useReview } from './review.ts';
import { fileTick, overallTick } from './ticks.ts';
import { useFileRows } from './use-file-rows.ts';

const ROW_HEIGHT = 30;
const OVERSCAN = 12;

export function FileList({ id, files, canTick }: { id: string; files: ChangedFile[]; canTick: boolean }) {
  const { scroller, virtualizer } = useFileRows(files, () => ROW_HEIGHT, OVERSCAN);
  const ticks = useReview(id, (review) => review.ticks);
  const current = useCurrentIndex(id, files);
  useEffect(() => {
    virtualizer.scrollToIndex(current);
  }, [virtualizer, current]);
  // What would remove the user's uncommitted work is ticked one file at a time.
  const ordinary = unapplied(files).filter(({ leftOut }) => !leftOut);
  const sum = (field: 'added' | 'removed') => files.reduce((total, file) => total + file[field], 0);

  return (
    <>
      <div className="flex h-11 shrink-0 items-center gap-2 overflow-hidden px-4">
        {canTick && (
          <Checkbox
            label={t('tickAll')}
            state={overallTick(ticks, ordinary)}
            onToggle={() => tickFiles(id, ordinary)}
          />
        )}
        <PatchSize files={files.length} added={sum('added')} removed={sum('removed')} />
      </div>
      <div ref={scroller} className="min-h-0 overflow-y-auto px-2 pb-2">
        <VirtualRows label={t('fileList')} virtualizer={virtualizer}>
          {(index) => {
            const file = files[index] as ChangedFile;
            return (
              <div aria-current={index === current} className="choice">
                {canTick && <FileTick id={id} file={file} />}
                <FileButton file={file} onClick={() => jumpTo(id, file)} />
              </div>
            );
          }}
        </VirtualRows>
      </div>
    </>
  );
}

export function FileTick({ id, file }: { id: string; file: ChangedFile }) {
  const state = useReview(id, ({ ticks }) => file.applied || fileTick(ticks, file));
  return (
    <Checkbox
      label={t('tickFile', { path: file.path })}
      state={state}
      disabled={file.applied}
      onToggle={() => tickFiles(id, [file])}
    />
  );
}

function FileButton({ file, onClick }: { file: ChangedFile; onClick(): void }) {
  const nameStart = file.path.lastIndexOf('/') + 1;
  return (
    <button type="button" title={file.path} onClick={onClick} className="flex h-full min-w-0 flex-1 items-center gap-2">
      <span className={clsx('flex min-w-0 flex-1', file.status === 'deleted' && 'line-through')}>
        <span className="truncate text-dim">{file.path.slice(0, nameStart)}</span>
        <span className="max-w-full shrink-0 truncate">{file.path.slice(nameStart)}</span>
      </span>
      {file.added + file.removed > 0 && <LineCounts {...file} />}
    </button>
  );
}
