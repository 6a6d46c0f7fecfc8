import type { PhaseProgress } from '@zsw/core/contract';
import { t } from './messages.ts';

/** The host names the phase of a script that names none. */
export const phaseName = (title: string): string => (title === 'Agents' ? t('unnamedPhase') : title);

export function PhaseMeter({ phase: { total, done, failed, running } }: { phase: PhaseProgress }) {
  const share = (count: number) => ({ width: `${(100 * count) / (total || 1)}%` });
  return (
    <div className="flex h-1 overflow-hidden rounded-full bg-line *:transition-[width]">
      <div className="bg-good" style={share(done)} />
      <div className="bg-bad" style={share(failed)} />
      <div className="bg-accent" style={share(running)} />
    </div>
  );
}

export function PhaseCount({ phase: { total, done } }: { phase: PhaseProgress }) {
  return <span className="text-right text-dim tabular-nums">{total === 0 ? '–' : `${done}/${total}`}</span>;
}
