import type { Run } from '@zsw/core/contract';
import { Note } from '../../components/states.tsx';
import { formatMoment } from '../../i18n/format.ts';
import { useIsAhead } from '../../state/clock.ts';
import { t } from './messages.ts';

export function RateLimitNote({ run: { waitingFor, resumesAt } }: { run: Run }) {
  const isAhead = useIsAhead(resumesAt ?? 0);
  if (resumesAt && isAhead) return <Note level="warning" title={t('resumesAt', { time: formatMoment(resumesAt) })} />;
  return waitingFor === 'rate-limit' && <Note level="warning" title={t('resumesInTurn')} />;
}
