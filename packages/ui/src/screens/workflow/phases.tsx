import type { AgentRun, PhaseProgress, WorkflowRun } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import clsx from 'clsx';
import { Workflow } from 'lucide-react';
import { useMemo, useState } from 'react';
import { Empty } from '../../components/states.tsx';
import { PhaseCount, PhaseMeter, phaseName } from '../../runs/phase-meter.tsx';
import { awaitsRelease, type State, StateIcon, stateColor, stateName, stateOf } from '../../runs/status.tsx';
import type { RunSet } from '../../state/run-set.ts';
import type { AgentSelection } from './agent-controls.tsx';
import { AgentList } from './agent-list.tsx';
import { t } from './messages.ts';
import { Standing } from './standing.tsx';

/** A phase with more agents shows a bar instead. */
const MAX_CELLS = 120;
const NO_AGENTS: AgentRun[] = [];

const bringIntoView = (card: HTMLElement | null): void => void card?.scrollIntoView({ block: 'nearest' });

const declared = (run: WorkflowRun, title: string) => run.package?.phases.find(({ name }) => name === title);

function phaseState({ title, total, running, done, failed }: PhaseProgress, run: WorkflowRun): State {
  // A package's phase goes on after its agents, with a check or a sign-off.
  const state = declared(run, title)?.state;
  if (state === 'failed' || (state === 'done' && failed === 0)) return state;
  if (state === 'checking' || state === 'sign-off') {
    return isLive(run.status) ? (state === 'checking' ? 'running' : 'asking') : stateOf(run);
  }
  if (running > 0) return 'running';
  if (failed > 0) return done > 0 ? 'partial' : 'failed';
  if (total > 0 && done === total) return 'done';
  if (total > 0 && awaitsRelease(run)) return 'tried';
  return isLive(run.status) || total === 0 ? 'queued' : stateOf(run);
}

export function Phases({
  run,
  activity,
  agents,
  selected,
  onSelect,
  onTab,
}: AgentSelection & { run: WorkflowRun; activity: RunSet['activity']; onTab(name: string): void }) {
  const [chosen, setChosen] = useState<string | null>(null);
  const byPhase = useMemo(() => Map.groupBy(agents, ({ phase }) => phase), [agents]);
  const wanted = selected?.phase ?? chosen;
  const current =
    run.phases.find(({ title }) => title === wanted) ??
    run.phases.find(({ failed }) => failed > 0) ??
    run.phases.findLast(({ total }) => total > 0) ??
    run.phases[0];
  if (!current)
    return <Empty icon={Workflow} title={t('noPhases')} hint={isLive(run.status) ? t('noPhasesHint') : undefined} />;

  return (
    <div className="flex min-h-0 flex-1 flex-col gap-2 p-5">
      <Standing run={run} onTab={onTab} />
      <ul aria-label={t('phases')} className="flex max-h-2/5 shrink-0 gap-2.5 overflow-x-auto">
        {run.phases.map((phase) => (
          <li
            key={phase.title}
            aria-label={phase.title}
            ref={phase.title === current.title ? bringIntoView : undefined}
            style={{ flexGrow: Math.sqrt(Math.min(phase.total, MAX_CELLS) + 1) }}
            className={clsx(
              'card relative flex min-h-17 overflow-y-auto min-w-0 shrink-0 basis-32 flex-col gap-2 p-2.5',
              phase === current ? 'border-accent' : 'hover:border-dim/50',
            )}
          >
            <button
              type="button"
              aria-pressed={phase === current}
              className="flex items-center gap-2 text-left after:absolute after:inset-0"
              onClick={() => {
                setChosen(phase.title);
                onSelect();
              }}
            >
              <StateIcon state={phaseState(phase, run)} />
              <span className="flex-1 truncate font-semibold">{phaseName(phase.title)}</span>
              <PhaseCount phase={phase} />
            </button>
            <p className="-mt-1 truncate text-dim text-xs empty:hidden">{declared(run, phase.title)?.agent}</p>
            <Cells
              phase={phase}
              agents={byPhase.get(phase.title) ?? NO_AGENTS}
              selected={selected}
              onSelect={onSelect}
            />
          </li>
        ))}
      </ul>
      <h2 className="mt-3 font-semibold text-dim text-xs">
        {t('agentsOf', { phase: phaseName(current.title), count: current.total })}
      </h2>
      <AgentList
        key={current.title}
        label={current.title}
        agents={byPhase.get(current.title) ?? NO_AGENTS}
        {...{ activity, selected, onSelect }}
      />
    </div>
  );
}

function Cells({ phase, agents, selected, onSelect }: AgentSelection & { phase: PhaseProgress }) {
  // A dry run counts agents of which it keeps no record.
  if (Math.max(agents.length, phase.total) > MAX_CELLS || agents.length < phase.done + phase.failed)
    return <PhaseMeter phase={phase} />;
  const heldBack = Array.from({ length: phase.total - agents.length }, (_, index) => agents.length + index);
  return (
    <div className="flex flex-wrap gap-[3px]">
      {agents.map((agent) => {
        const state = stateOf(agent);
        return (
          <button
            key={agent.id}
            type="button"
            // The list below offers the same choice to the keyboard.
            tabIndex={-1}
            title={`${agent.slug}: ${stateName(state)}`}
            onClick={() => onSelect(agent.id)}
            className={clsx(
              'relative size-3 rounded-[3px] outline-ink outline-offset-1 hover:outline-1',
              state === 'queued' ? 'bg-line' : ['bg-current', stateColor(state)],
              agent === selected && 'outline-1',
            )}
          />
        );
      })}
      {heldBack.map((place) => (
        <span key={place} title={stateName('queued')} className="size-3 rounded-[3px] bg-line" />
      ))}
    </div>
  );
}
