import { Button } from '../../components/button.tsx';
import { Switch } from '../../components/fields.tsx';
import { Note } from '../../components/states.tsx';
import type { Form } from '../../features/run-form/draft.ts';
import { useQuery } from '../../host/use-query.ts';
import { awaitsReview } from '../../state/sort-board.ts';
import { t } from './messages.ts';

/** What the new run takes from an earlier one: a workflow's results, or an agent's conversation. */
export function OriginNote({ form: { draft, field, toggle } }: { form: Form }) {
  const earlier = draft('earlier');
  const fork = draft('fork');
  const forked = useQuery('runs.get', fork ? { id: fork } : null).data;
  if (draft('kind') === 'workflow') {
    return earlier && <Switch label={t('reuse', { id: earlier })} hint={t('reuseHint')} {...toggle('reuse')} />;
  }
  return (
    fork && (
      <Note
        level="info"
        title={t('forkOf', { name: forked?.slug ?? fork })}
        hint={forked && awaitsReview(forked) ? t('forkHint') : undefined}
      >
        <Button onClick={() => field('fork').onChange('')}>{t('noFork')}</Button>
      </Note>
    )
  );
}
