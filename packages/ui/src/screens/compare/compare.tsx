import type { Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { Columns3 } from 'lucide-react';
import { PageHeader } from '../../components/layout.tsx';
import { Empty, Failed, Spinner } from '../../components/states.tsx';
import { usePreview } from '../../features/changes/apply.tsx';
import { CheckForm, useCheckCommand } from '../../features/changes/checks.tsx';
import { isOpen } from '../../features/changes/review.ts';
import { useQuery } from '../../host/use-query.ts';
import { useBoardStore } from '../../state/board.ts';
import { attemptGroups } from '../../state/sort-board.ts';
import { AttemptColumn } from './attempt-column.tsx';
import { t } from './messages.ts';

export default function Compare({ group }: { group: string }) {
  const onBoard = useBoardStore(({ runs }) => runs);
  const total = useBoardStore(({ total }) => total);
  // The board is up to date, but it leaves out old runs that need nothing.
  const stored = useQuery('runs.attempts', { group }, total);
  const runs = [...onBoard.values(), ...(stored.data ?? []).filter(({ id }) => !onBoard.has(id))];
  const attempts = attemptGroups(runs).get(group) ?? [];
  if (!attempts[0] && !stored.data && !stored.failure) return <Spinner />;
  if (!attempts[0] && stored.failure) return <Failed failure={stored.failure} />;
  if (!attempts[0]) return <Empty icon={Columns3} title={t('goneTitle')} hint={t('goneHint')} />;
  const candidates = attempts.filter((run) => !isLive(run.status) && isOpen(run));

  return (
    <>
      <PageHeader title={t('title')} summary={attempts[0].taskPreview} />
      {candidates[0] && <CheckAll first={candidates[0]} runs={candidates} />}
      <div className="grid min-h-0 flex-1 auto-cols-[minmax(280px,1fr)] grid-flow-col grid-rows-[auto_minmax(0,1fr)] divide-x overflow-x-auto">
        {attempts.map((run) => (
          <AttemptColumn key={run.id} run={run} attempts={attempts} />
        ))}
      </div>
    </>
  );
}

function CheckAll({ first, runs }: { first: Run; runs: Run[] }) {
  const check = useCheckCommand(first.project, usePreview(first).data);
  return (
    <div className="shrink-0 border-b px-4 py-2">
      <CheckForm check={check} runs={runs} />
    </div>
  );
}
