import type { Run } from '@zsw/core/contract';
import type { ReactNode } from 'react';
import { Button } from '../../components/button.tsx';
import { PatchSize } from '../../features/changes/apply.tsx';
import { openRun } from '../../state/route.ts';
import { t } from './messages.ts';

interface PatchRowProps {
  run: Run;
  lead: ReactNode;
  status: ReactNode;
  detail?: ReactNode;
  /** Its controls. */
  children?: ReactNode;
}

export function PatchRow({ run, lead, status, detail, children }: PatchRowProps) {
  return (
    <li aria-label={run.slug} className="flex flex-col gap-2 px-3 py-2.5">
      <div className="flex items-center gap-3">
        {lead}
        <div className="min-w-0 flex-1">
          <div className="flex gap-3">
            <span title={run.taskPreview} className="truncate font-semibold">
              {run.slug}
            </span>
            {run.patch && <PatchSize {...run.patch} />}
          </div>
          <div className="min-h-5 text-dim">{status}</div>
        </div>
        <div className="flex gap-1.5">
          {children}
          <Button onClick={() => openRun(run, 'changes')}>{t('review')}</Button>
        </div>
      </div>
      {detail}
    </li>
  );
}

export function Position({ index }: { index: number }) {
  return <span className="min-w-4 text-center text-dim tabular-nums">{index + 1}</span>;
}
