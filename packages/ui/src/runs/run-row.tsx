import type { Run, Snippet } from '@zsw/core/contract';
import type { ReactNode } from 'react';
import { LineCounts } from '../components/badge.tsx';
import { formatDateTime, formatWhen, lastSegment } from '../i18n/format.ts';
import { openRun } from '../state/route.ts';
import { AttemptBadge } from './attempt-badge.tsx';
import { FateBadge, KindBadge, ScriptedBadge } from './badges.tsx';
import { Elapsed, StateIcon, stateName, stateOf } from './status.tsx';

interface RunRowProps {
  run: Run;
  snippet?: Snippet;
  onPick?(): void;
  /** Its actions. */
  children?: ReactNode;
}

export function RunRow({ run, snippet, onPick = () => openRun(run), children }: RunRowProps) {
  const state = stateOf(run);
  return (
    <div className="@container group relative flex items-center gap-3 px-3 py-2 hover:bg-raised/60">
      <StateIcon state={state} />
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <button type="button" className="truncate font-medium after:absolute after:inset-0" onClick={onPick}>
            {run.slug}
          </button>
          <AttemptBadge run={run} />
          <ScriptedBadge project={run.project} />
          {/* A narrow row keeps its room for the name. */}
          <span className="contents @max-sm:hidden">
            <KindBadge run={run} />
            {run.patch && run.patch.files > 0 && <LineCounts {...run.patch} />}
          </span>
          <FateBadge run={run} />
        </div>
        <p className="h-5 truncate text-dim">
          {snippet ? (
            <>
              {snippet.before}
              <mark className="rounded-sm bg-attention/25 text-ink">{snippet.match}</mark>
              {snippet.after}
            </>
          ) : (
            run.taskPreview
          )}
        </p>
      </div>
      <span className="@3xl:block hidden w-28 truncate text-dim">{lastSegment(run.project)}</span>
      <span className="@lg:block hidden w-22 truncate text-dim">{stateName(state)}</span>
      <span className="@2xl:block hidden w-16 text-right">
        <Elapsed run={run} />
      </span>
      <time title={formatDateTime(run.startedAt)} className="@sm:block hidden w-24 text-right text-dim tabular-nums">
        {formatWhen(run.startedAt)}
      </time>
      {children}
    </div>
  );
}
