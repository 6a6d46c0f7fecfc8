import type { Run } from '@zsw/core/contract';
import { totalSpend } from '@zsw/core/contract/usage';
import clsx from 'clsx';
import { Check, CircleX, FlaskConical, Hourglass } from 'lucide-react';
import { Shortcut } from '../components/shortcut.tsx';
import { useConnection } from '../host/bridge.ts';
import { useQuery } from '../host/use-query.ts';
import { formatCompact, formatMoment, formatSpendCost, joinFacts } from '../i18n/format.ts';
import { t as tRuns } from '../runs/messages.ts';
import { useBoard, useBoardStore } from '../state/board.ts';
import { useIsAhead } from '../state/clock.ts';
import { useReport } from '../state/usage-report.ts';
import { useIsSample, useWorkspace } from '../state/workspace.ts';
import { runCommand } from './commands.ts';
import { engineStates } from './engine-states.ts';
import { t } from './messages.ts';

const DOTS = { connecting: 'bg-attention', connected: 'bg-good', disconnected: 'bg-bad' };

const ENGINE_LOOKS = {
  ready: [Check, 'shrink-0 text-good'],
  limited: [Hourglass, 'min-w-0 text-attention'],
  refused: [CircleX, 'min-w-0 text-bad'],
  unavailable: [CircleX, 'min-w-0 text-bad'],
} as const;

function workingAgents(run: Run): number {
  if (run.kind === 'agent')
    return Number(run.status === 'running' && (run.waitingFor === null || run.waitingFor === 'answer'));
  if (run.waitingFor === 'rate-limit') return 0;
  return run.phases.reduce((sum, { running }) => sum + running, 0);
}

export function StatusBar() {
  const connection = useConnection((state) => (typeof state === 'string' ? state : 'disconnected'));
  const { live, needs } = useBoard();
  return (
    <footer className="flex h-6.5 shrink-0 items-center gap-4 whitespace-nowrap border-t bg-panel px-4 text-[11px] text-dim">
      {/* A browser's tab and most Linux task bars have no badge. */}
      <title>{needs.length > 0 ? `(${needs.length}) zsw` : 'zsw'}</title>
      <span className="flex items-center gap-1.5">
        <span className={clsx('size-1.5 rounded-full', DOTS[connection])} />
        {t(connection)}
      </span>
      <CurrentModel />
      <Slots runs={live} />
      <Engines />
      <span className="flex-1" />
      <Today />
      <button type="button" className="hover:text-ink" onClick={() => runCommand({ name: 'palette' })}>
        <Shortcut keys="Mod+K" /> {t('palette')}
      </button>
    </footer>
  );
}

/** A workflow has slots of its own, beside those that the other agents share. */
function Slots({ runs }: { runs: Run[] }) {
  const shared = useQuery('settings.get', {}).data?.settings.maxConcurrent;
  if (shared === undefined) return null;
  const sum = (count: (run: Run) => number) => runs.reduce((total, run) => total + count(run), 0);
  const slots = shared + sum((run) => (run.kind === 'workflow' ? run.limits.maxConcurrent : 0));
  const queued = sum(({ waitingFor }) => Number(waitingFor === 'slot'));
  return (
    <span className="tabular-nums">
      {joinFacts(t('slots', { used: sum(workingAgents), slots }), queued > 0 && t('queued', { count: queued }))}
    </span>
  );
}

function Today() {
  const rows = useReport(1).data?.rows;
  if (!rows?.length) return null;
  const spend = totalSpend(rows);
  return (
    <button type="button" className="tabular-nums hover:text-ink" onClick={() => runCommand({ name: 'usage' })}>
      {t('today', { tokens: formatCompact(spend.totalTokens), cost: formatSpendCost(spend) })}
    </button>
  );
}

function Engines() {
  const runs = useBoardStore(({ runs }) => runs);
  const { catalog, sampleProject } = useWorkspace();
  const usable = catalog.data?.models.length ? catalog.data.engine : undefined;
  // The sample's scripted model says nothing of a real login.
  const real = [...runs.values()].filter(({ project }) => project !== sampleProject);
  const engines = engineStates(real, usable, Date.now());
  // Draws this again when the first of the limits passes.
  useIsAhead(engines.flatMap(({ resumesAt }) => resumesAt || []).sort((a, b) => a - b)[0] ?? 0);
  return (
    <ul aria-label={t('engines')} className="flex min-w-0 gap-4 empty:hidden">
      {engines.map(({ name, state, resumesAt }) => {
        const [Icon, color] = ENGINE_LOOKS[state];
        const words = resumesAt
          ? t('engine-limited-until', { name, time: formatMoment(resumesAt) })
          : t(`engine-${state}`, { name });
        return (
          <li key={name} title={words} className={clsx('flex items-center gap-1', color)}>
            <Icon className="size-3!" />
            <span className="truncate">{state === 'ready' ? name : words}</span>
          </li>
        );
      })}
    </ul>
  );
}

function CurrentModel() {
  const { directory, catalog } = useWorkspace();
  if (useIsSample(directory)) {
    return (
      <span className="flex min-w-0 items-center gap-1 text-attention">
        <FlaskConical className="size-3!" />
        <span className="truncate">{tRuns('scriptedHint')}</span>
      </span>
    );
  }
  if (!catalog.data) return null;
  const { engine, models } = catalog.data;
  return (
    <button
      type="button"
      className={clsx('truncate hover:text-ink', models.length === 0 && 'text-attention')}
      onClick={() => runCommand({ name: 'settings' })}
    >
      {models.length === 0 ? t('noModel') : joinFacts(engine, models.find(({ isDefault }) => isDefault)?.name)}
    </button>
  );
}
