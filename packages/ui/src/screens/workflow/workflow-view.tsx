import type { AgentRun, WorkflowRun } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { Gauge } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '../../components/button.tsx';
import { onDemand } from '../../components/on-demand.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { RunHeader } from '../../features/run-view/header.tsx';
import { Output } from '../../features/run-view/output.tsx';
import { changesTab, detailsTab, ignoredFilesTab, terminalTab } from '../../features/run-view/shared-tabs.tsx';
import { Transcript } from '../../features/run-view/transcript.tsx';
import { formatCompact, formatCost, formatUsage, joinFacts } from '../../i18n/format.ts';
import { hostWords } from '../../i18n/host-wording.ts';
import { canResume, RunControls } from '../../runs/controls.tsx';
import { navigate, type RunRoute } from '../../state/route.ts';
import type { RunSet } from '../../state/run-set.ts';
import { AgentPane } from './agent-pane.tsx';
import { LessonsNote, lessonsTab } from './lessons.tsx';
import { t } from './messages.ts';
import { Phases } from './phases.tsx';
import { RaiseLimits } from './raise-limits.tsx';
import { Timeline } from './timeline.tsx';
import { TrialNote } from './trial-note.tsx';

const Artifacts = onDemand(() => import('./artifacts.tsx'));
const Script = onDemand(() => import('./script.tsx'));

function summarize({ agents: { done, total, reused }, limits, usage }: WorkflowRun): string {
  return joinFacts(
    t('progress', { done, count: total }),
    reused > 0 && t('reusedCount', { count: reused }),
    formatUsage(usage),
    limits.maxTokens !== null && t('tokenLimit', { tokens: formatCompact(limits.maxTokens) }),
    limits.maxCost !== null && t('costLimit', { cost: formatCost(limits.maxCost) }),
  );
}

export function WorkflowView({ run, family, route }: { run: WorkflowRun; family: RunSet; route: RunRoute }) {
  const agents = useMemo(
    () => [...family.runs.values()].filter((each): each is AgentRun => each.kind === 'agent'),
    [family.runs],
  );
  const selected = family.runs.get(route.agentId ?? '') as AgentRun | undefined;
  const onSelect = (agentId?: string) => navigate({ ...route, agentId });
  const onTab = (tab: string) => navigate({ ...route, tab });
  const [showsLimits, setShowsLimits] = useState(false);
  const canGoOn = isLive(run.status) || canResume(run);
  const reached = run.waitingFor === 'budget' && run.limitReached !== 'tryFirst' ? run.limitReached : null;
  const lessonsHolder = family.runs.get(run.package?.lessons?.agentId ?? '');
  const selection = { agents, selected, onSelect };
  const besideAgent = (content: ReactNode) => (
    <div className="flex min-h-0 flex-1">
      <div className="flex min-w-0 flex-1 flex-col">{content}</div>
      {selected && <AgentPane agent={selected} onClose={() => onSelect()} />}
    </div>
  );

  return (
    <>
      <RunHeader run={run} summary={summarize(run)}>
        {run.sizeWarning && isLive(run.status) && (
          <span title={hostWords(run.sizeWarning)} className="truncate text-attention">
            {hostWords(run.sizeWarning)}
          </span>
        )}
        {canGoOn && !reached && (
          <Button
            variant="quiet"
            icon={Gauge}
            label={t('limits')}
            aria-expanded={showsLimits}
            onClick={() => setShowsLimits(!showsLimits)}
          />
        )}
        <RunControls run={run} />
      </RunHeader>
      {(reached || (showsLimits && canGoOn)) && (
        <RaiseLimits key={reached} run={run} reached={reached} onDone={() => setShowsLimits(false)} />
      )}
      <TrialNote run={run} agents={agents} />
      {route.tab !== 'lessons' && <LessonsNote run={run} holder={lessonsHolder} onReview={() => onTab('lessons')} />}
      <Tabs
        // A dry run has no agents to show, and its prompts are in the log.
        selected={route.tab ?? (run.dryRun ? 'log' : undefined)}
        onSelect={onTab}
        tabs={[
          {
            name: 'phases',
            label: t('phases'),
            content: besideAgent(<Phases run={run} activity={family.activity} onTab={onTab} {...selection} />),
          },
          { name: 'timeline', label: t('timeline'), content: besideAgent(<Timeline run={run} {...selection} />) },
          {
            name: 'log',
            label: t('log'),
            content: <Transcript id={run.id} label={t('log')} isLive={isLive(run.status)} />,
          },
          terminalTab(run),
          { name: 'artifacts', label: t('artifacts'), content: <Artifacts run={run} /> },
          { name: 'script', label: t('script'), content: <Script id={run.id} /> },
          changesTab(run),
          ignoredFilesTab(run),
          lessonsTab(lessonsHolder),
          { name: 'report', label: t('report'), content: <Output run={run} /> },
          detailsTab(run),
        ]}
      />
    </>
  );
}
