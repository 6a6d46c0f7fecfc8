import type { Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { Columns3 } from 'lucide-react';
import { PageHeader } from '../../components/layout.tsx';
import { Empty } from '../../components/states.tsx';
import { useBoardStore } from '../../state/board.ts';
import { attemptGroups, awaitsReview } from '../../state/sort-board.ts';
import { usePreview } from '../changes/apply.tsx';
import { CheckForm, useCheckCommand } from '../changes/checks.tsx';
import { AttemptColumn } from './attempt-column.tsx';
import { t } from './messages.ts';

export default function Compare({ group }: { group: string }) {
  const runs = useBoardStore(({ runs }) => runs);
  const attempts = attemptGroups([...runs.values()]).get(group) ?? [];
  if (!attempts[0]) return <Empty icon={Columns3} title={t('goneTitle')} hint={t('goneHint')} />;
  const candidates = attempts.filter((run) => !isLive(run.status) && awaitsReview(run));

  return (
    <>
      <PageHeader title={t('title')} summary={attempts[0].taskPreview} />
      {candidates[0] && <CheckAll first={candidates[0]} runs={candidates} />}
      <div className="grid min-h-0 flex-1 auto-cols-[minmax(320px,1fr)] grid-flow-col grid-rows-[auto_minmax(0,1fr)] divide-x overflow-x-auto">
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
