import type { UsageReport } from '@zsw/core/contract';
import { type Loading, useQuery } from '../host/use-query.ts';
import { useBoard } from './board.ts';
import { useEndOrNow, useIsAhead } from './clock.ts';

const REFRESH_MS = 3000;

/** Asks again every few seconds while runs are live, when one ends, and at midnight. */
export function useReport(days: number): Loading<UsageReport> {
  const { live, toReview, earlier } = useBoard();
  const lastEnd = [...toReview, ...earlier].reduce((last, { endedAt }) => Math.max(last, endedAt ?? 0), 0);
  const tick = Math.floor(useEndOrNow(live.length > 0 ? null : 0) / REFRESH_MS);
  const midnight = new Date().setHours(24, 0, 0, 0);
  useIsAhead(midnight);
  return useQuery('usage.report', { days }, `${tick} ${lastEnd} ${midnight}`);
}
