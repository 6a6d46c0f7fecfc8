import type { Run } from '@zsw/core/contract';
import { Badge } from '../components/badge.tsx';
import { useQuery } from '../host/use-query.ts';
import { useBoardStore } from '../state/board.ts';
import { attemptGroups } from '../state/sort-board.ts';
import { t } from './messages.ts';

/** The number that Compare gives this attempt. Its rivals are asked for, since a search may not have found them. */
export function AttemptBadge({ run }: { run: Run }) {
  const group = run.kind === 'agent' && run.attemptGroup;
  const total = useBoardStore(({ total }) => total);
  const rivals = useQuery('runs.attempts', group ? { group } : null, total).data ?? [];
  const [attempts = []] = attemptGroups(rivals).values();
  const number = attempts.findIndex(({ id }) => id === run.id) + 1;
  return number > 0 && attempts.length > 1 && <Badge>{t('attempt', { number, total: attempts.length })}</Badge>;
}
