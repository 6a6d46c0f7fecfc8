import { useQuery } from '../../host/use-query.ts';
import { t } from './messages.ts';

/** Messages enter the transcript when the agent sees them. `revision` changes whenever one may have. */
export function WaitingMessages({ id, revision }: { id: string; revision: string }) {
  const messages = useQuery('runs.get', { id }, revision).data?.waitingMessages ?? [];
  if (messages.length === 0) return null;
  return (
    <section tabIndex={0} aria-label={t('waiting')} className="gutters max-h-40 shrink-0 overflow-y-auto pb-3">
      <div className="mx-auto flex max-w-3xl flex-col gap-1.5 px-5">
        <p className="text-dim text-xs">{t('waiting')}</p>
        {messages.map((text, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two messages can be the same, and a row has no state.
          <p key={index} className="truncate rounded-lg border border-dashed px-3 py-1.5">
            {text}
          </p>
        ))}
      </div>
    </section>
  );
}
