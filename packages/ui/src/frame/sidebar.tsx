import type { Run } from '@zsw/core/contract';
import { FlaskConical, Plus } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { LineCounts } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Pane } from '../components/pane.tsx';
import { Shortcut } from '../components/shortcut.tsx';
import { formatCount, formatWhen } from '../i18n/format.ts';
import { fateOfPatch } from '../runs/badges.tsx';
import { ContestLink } from '../runs/contest.tsx';
import { t as tRuns } from '../runs/messages.ts';
import { Elapsed, StateIcon, stateName, stateOf } from '../runs/status.tsx';
import { useBoard, useBoardStore } from '../state/board.ts';
import { navigate, openRun, useRoute } from '../state/route.ts';
import { useIsSample } from '../state/workspace.ts';
import { SCREENS } from './commands.ts';
import { t } from './messages.ts';
import { ProjectMenu } from './project-menu.tsx';

const WIDTHS = { min: 200, initial: 244, max: 400 };

export function Sidebar() {
  const current = useRoute(({ name }) => name);
  const total = useBoardStore(({ total }) => total);
  const { needs, live, toReview, contests, earlier } = useBoard();
  const notes: Record<string, ReactNode> = {
    overview: needs.length > 0 && <span className="text-attention">{t('needYou', { count: needs.length })}</span>,
    review: toReview.length > 0 && <span className="text-dim tabular-nums">{formatCount(toReview.length)}</span>,
    history: total > 0 && <span className="text-dim tabular-nums">{formatCount(total)}</span>,
  };

  return (
    <Pane name="sidebar" side="left" widths={WIDTHS} className="bg-panel">
      <nav aria-label={t('screens')} className="flex flex-col gap-px p-2 pt-3">
        <ProjectMenu />
        <Button
          variant={current === 'overview' ? 'primary' : 'accent'}
          icon={Plus}
          className="my-2 h-7.5 gap-2 px-2!"
          onClick={() => navigate({ name: 'new-run' })}
        >
          <span className="flex-1 text-left">{t('new-run')}</span>
          <Shortcut keys="Mod+N" />
        </Button>
        {SCREENS.slice(1).map(({ name, icon: Icon }) => (
          <button
            key={name}
            type="button"
            aria-current={name === current}
            className="choice"
            onClick={() => navigate({ name })}
          >
            <Icon className="text-dim" />
            <span className="flex-1">{t(name)}</span>
            {notes[name]}
          </button>
        ))}
      </nav>
      <nav aria-label={t('runs')} className="min-h-0 flex-1 overflow-y-auto px-2 pb-2 contain-strict">
        <RunGroup title={t('active')} runs={live} limit={40} />
        <RunGroup title={t('toReview')} runs={toReview} limit={10} tab="changes">
          {contests.map((contest) => (
            <ContestLink key={contest.key} contest={contest} />
          ))}
        </RunGroup>
        <RunGroup title={t('earlier')} runs={earlier.slice(0, 12)} limit={12} />
      </nav>
    </Pane>
  );
}

interface RunGroupProps {
  title: string;
  runs: Run[];
  limit: number;
  tab?: string;
  /** Rows that come before the runs. */
  children?: ReactNode[];
}

function RunGroup({ title, runs, limit, tab, children = [] }: RunGroupProps) {
  if (runs.length + children.length === 0) return null;
  return (
    <section aria-label={title} className="flex flex-col gap-px">
      <h2 className="px-2 pt-3 pb-1 font-semibold text-[11px] text-dim">{title}</h2>
      {children}
      {runs.slice(0, limit).map((run) => (
        <RunLink key={run.id} run={run} tab={tab} />
      ))}
      {runs.length > limit && (
        <button
          type="button"
          className="choice text-dim"
          onClick={() => navigate({ name: tab ? 'review' : 'overview' })}
        >
          {t('more', { count: runs.length - limit })}
        </button>
      )}
    </section>
  );
}

const RunLink = memo(function RunLink({ run, tab }: { run: Run; tab?: string }) {
  const isCurrent = useRoute((route) => route.name === 'run' && route.id === run.id);
  return (
    <button type="button" aria-current={isCurrent} className="choice" onClick={() => openRun(run, tab)}>
      <StateIcon state={stateOf(run)} />
      <span className="truncate">{run.slug}</span>
      {useIsSample(run.project) && (
        <span role="img" aria-label={tRuns('scripted')} title={tRuns('scriptedHint')} className="text-dim">
          <FlaskConical className="size-3!" />
        </span>
      )}
      <span className="ml-auto shrink-0 text-dim text-xs tabular-nums">
        <RunNote run={run} />
      </span>
    </button>
  );
});

function RunNote({ run }: { run: Run }) {
  const state = stateOf(run);
  if (state === 'running')
    return run.kind === 'agent' ? <Elapsed run={run} /> : `${run.agents.done}/${run.agents.total}`;
  if (state !== 'done') return stateName(state);
  if (run.patch?.state === 'pending') return <LineCounts {...run.patch} />;
  return fateOfPatch(run) ?? formatWhen(run.endedAt ?? run.startedAt);
}
