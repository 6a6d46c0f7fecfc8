import type { WorkflowRun } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import clsx from 'clsx';
import { ChartGantt } from 'lucide-react';
import { Empty } from '../../components/states.tsx';
import { VirtualList } from '../../components/virtual-list.tsx';
import { formatDuration } from '../../i18n/format.ts';
import { Elapsed, StateIcon, stateColor, stateOf } from '../../runs/status.tsx';
import { useEndOrNow } from '../../state/clock.ts';
import type { AgentSelection } from './agent-controls.tsx';
import { keyOfAgent } from './agent-list.tsx';
import { t } from './messages.ts';

const COLUMNS = 'grid grid-cols-[min(30%,240px)_1fr_3.5rem] items-center gap-3';

export function Timeline({ run, agents, selected, onSelect }: AgentSelection & { run: WorkflowRun }) {
  const now = useEndOrNow(isLive(run.status) ? null : run.endedAt);
  if (agents.length === 0) return <Empty icon={ChartGantt} title={t('noPhases')} hint={t('noPhasesHint')} />;

  const end = agents.reduce((latest, { startedAt, endedAt }) => Math.max(latest, endedAt ?? startedAt), now);
  const percent = (span: number) => `${(100 * Math.max(0, span)) / (end - run.startedAt || 1)}%`;
  const bar = (from: number, to: number) => ({ left: percent(from - run.startedAt), width: percent(to - from) });

  return (
    <div className="flex min-h-0 flex-1 flex-col gap-2 p-5">
      <div className={clsx(COLUMNS, 'px-3 text-dim text-xs')}>
        <p className="flex items-center gap-1.5 overflow-hidden whitespace-nowrap">
          <span className="h-0.5 w-3 shrink-0 bg-dim/50" /> {t('queued')}
          <span className="ml-2 h-2 w-3 shrink-0 rounded-xs bg-good" /> {t('working')}
        </p>
        <p className="flex justify-between tabular-nums">
          {[0, 0.5, 1].map((share) => (
            <span key={share}>{formatDuration(share * (end - run.startedAt))}</span>
          ))}
        </p>
      </div>
      <VirtualList label={t('timeline')} items={agents} rowHeight={28} keyOf={keyOfAgent} className="card p-1">
        {(agent) => {
          const state = stateOf(agent);
          const stop = isLive(agent.status) ? end : (agent.endedAt ?? end);
          return (
            <button
              type="button"
              aria-current={agent === selected}
              onClick={() => onSelect(agent.id)}
              className={clsx(
                COLUMNS,
                'h-7 w-full rounded-md px-2 text-right hover:bg-raised/60 aria-[current=true]:bg-raised',
              )}
            >
              <span className="flex items-center gap-2">
                <StateIcon state={state} />
                <span className="truncate">{agent.slug}</span>
              </span>
              <span className="relative flex h-full items-center border-x">
                <span className="absolute h-0.5 bg-dim/50" style={bar(agent.startedAt, agent.launchedAt ?? stop)} />
                {agent.launchedAt !== null && (
                  <span
                    className={clsx('absolute h-2.5 min-w-0.5 rounded-xs bg-current', stateColor(state))}
                    style={bar(agent.launchedAt, stop)}
                  />
                )}
              </span>
              <Elapsed run={agent} />
            </button>
          );
        }}
      </VirtualList>
    </div>
  );
}
