import { Columns3 } from 'lucide-react';
import { joinFacts } from '../i18n/format.ts';
import { openComparison, useRoute } from '../state/route.ts';
import type { Contest } from '../state/sort-board.ts';
import { t } from './messages.ts';

export function describeContest({ runs }: Contest): string {
  const failed = runs.filter(({ failure }) => failure).length;
  return joinFacts(t('finished', { count: runs.length }), failed > 0 && t('failed', { count: failed }));
}

/** A finished group's row in the sidebar. */
export function ContestLink({ contest: { group, run, runs } }: { contest: Contest }) {
  const isCurrent = useRoute((route) => route.name === 'compare' && route.group === group);
  return (
    <button type="button" aria-current={isCurrent} className="choice" onClick={() => openComparison(group)}>
      <Columns3 className="text-good" />
      <span className="truncate">{run.slug}</span>
      <span className="ml-auto shrink-0 text-dim text-xs">{t('attempts', { count: runs.length })}</span>
    </button>
  );
}
