import type { PackagePhase } from '@zsw/core/contract';
import { Badge } from '../../components/badge.tsx';
import { joinFacts } from '../../i18n/format.ts';
import { t } from './messages.ts';

/** Each phase's step, counted from 1. Phases of one step can work at the same time. */
function stepsOf(phases: PackagePhase[]): Map<string, number> {
  const steps = new Map<string, number>();
  for (const { name, needs } of phases) steps.set(name, 1 + Math.max(0, ...needs.map((need) => steps.get(need) ?? 0)));
  return steps;
}

export function PhaseList({ phases }: { phases: PackagePhase[] }) {
  const steps = stepsOf(phases);
  const stepOf = ({ name }: PackagePhase): number => steps.get(name) ?? 1;
  return (
    <ol className="card px-3 py-1">
      {phases
        .toSorted((a, b) => stepOf(a) - stepOf(b))
        .map((phase) => {
          const { name, description, agent, needs, forEach, output, check, approve } = phase;
          return (
            <li
              key={name}
              aria-label={name}
              className="relative flex gap-2.5 py-1.5 before:absolute before:top-7 before:-bottom-1 before:left-2.5 before:border-line before:border-l last:before:hidden"
            >
              <span className="flex size-5 shrink-0 items-center justify-center rounded-full border bg-raised text-[11px] tabular-nums">
                {stepOf(phase)}
              </span>
              <div className="min-w-0 flex-1">
                <p className="flex flex-wrap items-center gap-x-2">
                  <span className="font-medium">{name}</span>
                  <Badge>{agent ?? t('plainAgent')}</Badge>
                  {approve && <Badge tone="attention">{t('signOff')}</Badge>}
                </p>
                <p className="verbatim text-dim">{description}</p>
                <p className="verbatim text-dim text-xs/5">
                  {joinFacts(
                    needs.length > 0 && t('after', { phases: needs.join(', ') }),
                    forEach && t('forEach', { list: forEach }),
                    output && t('output', { file: output }),
                    check && t('check', { command: check }),
                  )}
                </p>
              </div>
            </li>
          );
        })}
    </ol>
  );
}
