import type { UsageReport } from '@zsw/core/contract';
import { spendBy, spendByDay } from '@zsw/core/contract/usage';
import clsx from 'clsx';
import { currentLanguage } from '../../i18n/define.ts';
import { formatCompact, formatCost, formatCount, formatSpendCost, joinFacts } from '../../i18n/format.ts';
import { t } from './messages.ts';

export type Measure = 'totalTokens' | 'knownCost';
export type Split = 'project' | 'model';

const COLORS = ['bg-accent', 'bg-good', 'bg-attention', 'bg-keyword', 'bg-bad'];
/** More columns than this have no room for a label each. */
const MOST_LABELS = 7;
/** With more, the gaps would take all the room. */
const MOST_GAPS = 100;

/** By place among the projects or models. The smallest share one colour. */
export const colorOf = (rank: number): string => COLORS[rank] ?? 'bg-dim';

const formatDay = (day: string, options?: Intl.DateTimeFormatOptions): string =>
  new Date(`${day}T00:00`).toLocaleDateString(currentLanguage(), { month: 'short', day: 'numeric', ...options });

export function DayChart({ report, measure, split }: { report: UsageReport; measure: Measure; split: Split }) {
  const days = spendByDay(report);
  const ranks = spendBy(split, report.rows).map(({ name }) => name);
  const rowsOf = Map.groupBy(report.rows, ({ day }) => day);
  const highest = Math.max(...days.map((day) => day[measure]));
  const labelEvery = Math.ceil(days.length / MOST_LABELS);
  const isRoomy = labelEvery === 1;

  return (
    <ol
      aria-label={t('byDay')}
      className={clsx('relative flex', isRoomy ? 'gap-3' : 'px-4', !isRoomy && days.length <= MOST_GAPS && 'gap-0.5')}
    >
      {days.map((day, index) => {
        const date = formatDay(day.name, { weekday: 'short' });
        const summary = joinFacts(date, `${t('totalTokens')} ${formatCount(day.totalTokens)}`, formatSpendCost(day));
        const parts = spendBy(split, rowsOf.get(day.name) ?? [])
          .map((part) => ({ rank: ranks.indexOf(part.name), size: part[measure] }))
          .sort((a, b) => a.rank - b.rank);
        const showsValue = isRoomy ? day.totalTokens > 0 : highest > 0 && day[measure] === highest;
        const cost = isRoomy ? formatSpendCost(day) : formatCost(day.knownCost);
        return (
          <li key={day.name} aria-label={summary} title={summary} className="group min-w-0 flex-1 text-xs/5">
            <div className="flex h-56 flex-col items-center justify-end rounded-t-md border-b pt-10 group-hover:bg-raised/60">
              <div
                className="relative flex w-full max-w-14 flex-col-reverse"
                style={{ height: `${(100 * day[measure]) / (highest || 1)}%` }}
              >
                {showsValue && (
                  <span className="absolute bottom-full left-1/2 w-20 -translate-x-1/2 pb-1 text-center text-dim text-xs/4 tabular-nums">
                    {measure === 'knownCost' ? cost : formatCompact(day.totalTokens)}
                  </span>
                )}
                {parts.map(({ rank, size }) => (
                  <div
                    key={rank}
                    className={colorOf(rank)}
                    style={{ height: `${(100 * size) / (day[measure] || 1)}%` }}
                  />
                ))}
              </div>
            </div>
            <p className="flex h-6 items-end justify-center whitespace-nowrap text-dim">
              {(days.length - 1 - index) % labelEvery === 0 && (isRoomy ? date : formatDay(day.name))}
            </p>
          </li>
        );
      })}
    </ol>
  );
}
