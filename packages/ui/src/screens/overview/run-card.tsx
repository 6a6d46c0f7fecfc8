import type { AgentRun, PhaseProgress, Run } from '@zsw/core/contract';
import clsx from 'clsx';
import { memo, useState } from 'react';
import { Button } from '../../components/button.tsx';
import { Checkbox } from '../../components/checkbox.tsx';
import { formatCost, formatSpent } from '../../i18n/format.ts';
import { hostWords } from '../../i18n/host-wording.ts';
import { KindBadge, ScriptedBadge } from '../../runs/badges.tsx';
import { RunControls } from '../../runs/controls.tsx';
import { MessageBox } from '../../runs/message-box.tsx';
import { PhaseCount, PhaseMeter, phaseName } from '../../runs/phase-meter.tsx';
import { Elapsed, StateIcon, StateWord, stateOf } from '../../runs/status.tsx';
import { useBoardStore } from '../../state/board.ts';
import { openRun } from '../../state/route.ts';
import { useIsSample } from '../../state/workspace.ts';
import { t } from './messages.ts';
import { useSelection } from './selection.ts';

const PHASES_SHOWN = 4;

interface RunCardProps {
  run: Run;
  onTick(id: string, isRange: boolean): void;
}

export const RunCard = memo(function RunCard({ run, onTick }: RunCardProps) {
  const isSelected = useSelection(({ ids }) => ids.has(run.id));
  const [isWriting, setWriting] = useState(false);
  const state = stateOf(run);
  return (
    <li
      aria-label={run.slug}
      className={clsx(
        run.kind === 'agent' ? 'min-h-(--card-height)' : 'min-h-52',
        'card relative flex flex-col gap-2 p-3 contain-size transition-colors [content-visibility:auto] has-checked:border-accent not-has-checked:has-[h3_button:hover]:border-dim/50',
      )}
    >
      <div className="flex items-center gap-2">
        <StateIcon state={state} />
        <h3 className="flex min-w-0">
          <button
            type="button"
            className="truncate font-semibold after:absolute after:inset-0"
            onClick={() => openRun(run)}
          >
            {run.slug}
          </button>
        </h3>
        {useIsSample(run.project) ? <ScriptedBadge project={run.project} /> : <KindBadge run={run} />}
        <span className="ml-auto flex">
          {state === 'running' ? <Elapsed run={run} /> : <StateWord state={state} />}
        </span>
      </div>
      {run.kind === 'agent' ? <Activity run={run} /> : <Phases phases={run.phases} />}
      {isWriting && (
        <div className="absolute inset-x-3 bottom-12 z-10 bg-panel pt-1">
          <MessageBox id={run.id} autoFocus />
        </div>
      )}
      <div className="relative flex items-center gap-2">
        {run.kind === 'agent' && (
          <Checkbox
            label={t('select', { name: run.slug })}
            state={isSelected}
            onToggle={(isRange) => onTick(run.id, isRange)}
          />
        )}
        <p className="flex-1 truncate text-dim">
          {state !== 'paused' && run.usage.totalTokens > 0 && describeSpent(run)}
        </p>
        {run.kind === 'agent' && (
          <Button aria-expanded={isWriting} onClick={() => setWriting(!isWriting)}>
            {t(isWriting ? 'closeMessage' : 'message')}
          </Button>
        )}
        {/* Under a message box, Cancel would be taken to mean the message. */}
        {!isWriting && <RunControls run={run} />}
      </div>
    </li>
  );
});

function describeSpent(run: Run): string {
  const spent = formatSpent(run.usage);
  const budget = run.kind === 'workflow' && run.usage.cost && run.limits.maxCost;
  return budget ? t('spentOf', { spent, budget: formatCost(budget) }) : spent;
}

function Activity({ run }: { run: AgentRun }) {
  const lines = useBoardStore(({ activity }) => activity[run.id]);
  if (!lines?.length) {
    return (
      <div className="min-h-0 flex-1 overflow-hidden">
        <p className="wrap-anywhere text-dim">{run.taskPreview}</p>
      </div>
    );
  }
  // The auto margin keeps a few lines at the top; the reversed column keeps the newest of many in sight.
  return (
    <div className="pointer-events-none flex min-h-0 flex-1 flex-col-reverse contain-strict">
      <div className="mono mb-auto text-dim">
        {lines.map(({ tool, text, isNotice }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the lines are a sliding window with no identity.
          <p key={index} className={index === lines.length - 1 ? 'wrap-anywhere text-ink' : 'truncate'}>
            {tool && <span className="mr-2 text-accent">{tool}</span>}
            {isNotice ? hostWords(text) : text}
          </p>
        ))}
      </div>
    </div>
  );
}

function Phases({ phases }: { phases: PhaseProgress[] }) {
  const lastStarted = phases.findLastIndex(({ total }) => total > 0);
  const from = Math.max(0, Math.min(lastStarted + 2, phases.length) - PHASES_SHOWN);
  const shown = phases.slice(from, from + PHASES_SHOWN);
  return (
    <div className="grid min-h-0 flex-1 grid-cols-[fit-content(40%)_1fr_auto] content-start items-center gap-x-3 gap-y-1 pt-1">
      {phases.length === 0 && <p className="text-dim">{t('starting')}</p>}
      {shown.map((phase) => (
        <PhaseBar key={phase.title} phase={phase} />
      ))}
      {phases.length > shown.length && (
        <p className="col-span-3 text-dim text-xs">{t('morePhases', { count: phases.length - shown.length })}</p>
      )}
    </div>
  );
}

function PhaseBar({ phase }: { phase: PhaseProgress }) {
  return (
    <>
      <span className={clsx('truncate', phase.total === 0 && 'text-dim')}>{phaseName(phase.title)}</span>
      <PhaseMeter phase={phase} />
      <PhaseCount phase={phase} />
    </>
  );
}
