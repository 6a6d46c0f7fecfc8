import type { ActivityLine, AgentRun } from '@zsw/core/contract';
import clsx from 'clsx';
import { useMemo } from 'react';
import { VirtualList } from '../../components/virtual-list.tsx';
import { formatSpent, joinFacts } from '../../i18n/format.ts';
import { describeFailure, hostWords } from '../../i18n/host-wording.ts';
import { Elapsed, StateIcon, stateName, stateOf } from '../../runs/status.tsx';
import type { RunSet } from '../../state/run-set.ts';
import { type AgentSelection, needsDecision, RetryButton, SkipButton } from './agent-controls.tsx';
import { t } from './messages.ts';

export const keyOfAgent = ({ id }: AgentRun) => id;

/** Those that need the user, then the working, the finished and the queued. */
function rank(agent: AgentRun): number {
  if (agent.requests.length > 0 || needsDecision(agent)) return 0;
  if (agent.status === 'running') return 1;
  return agent.status === 'created' ? 3 : 2;
}

function describe(agent: AgentRun, latest: ActivityLine | undefined): string {
  if (agent.skipped) return t('skipped');
  if (agent.reusedFrom) return t('reused');
  if (agent.failure) return describeFailure(agent.failure).title;
  const state = stateOf(agent);
  if (state === 'running' && latest?.isNotice) return hostWords(latest.text);
  if (state === 'running' && latest) return `${latest.tool ?? ''} ${latest.text}`;
  return joinFacts(stateName(state), agent.usage.totalTokens > 0 && formatSpent(agent.usage));
}

export function AgentList({
  label,
  agents,
  activity,
  selected,
  onSelect,
}: AgentSelection & { label: string; activity: RunSet['activity'] }) {
  const sorted = useMemo(() => agents.toSorted((a, b) => rank(a) - rank(b)), [agents]);
  if (agents.length === 0) return <p className="card p-6 text-center text-dim">{t('emptyPhase')}</p>;
  return (
    <VirtualList label={label} items={sorted} rowHeight={34} keyOf={keyOfAgent} className="card @container p-1">
      {(agent) => (
        <div
          className={clsx(
            'relative flex h-8.5 items-center gap-2.5 rounded-md px-2',
            agent === selected ? 'bg-raised' : 'hover:bg-raised/60',
          )}
        >
          <StateIcon state={stateOf(agent)} />
          <button
            type="button"
            aria-current={agent === selected}
            onClick={() => onSelect(agent.id)}
            className="@sm:w-1/3 @sm:flex-none flex-1 truncate text-left font-medium after:absolute after:inset-0"
          >
            {agent.slug}
          </button>
          <span
            className={clsx(
              '@max-sm:hidden flex-1 truncate',
              agent.failure && !agent.skipped ? 'text-bad' : 'text-dim',
            )}
          >
            {describe(agent, activity[agent.id]?.at(-1))}
          </span>
          {needsDecision(agent) ? (
            <div className="relative @max-sm:hidden flex gap-1.5 text-xs *:h-6">
              <RetryButton agent={agent} />
              <SkipButton agent={agent} />
            </div>
          ) : (
            <Elapsed run={agent} />
          )}
        </div>
      )}
    </VirtualList>
  );
}
