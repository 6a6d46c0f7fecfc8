import clsx from 'clsx';
import { CheckCheck, CircleX, Clock, X } from 'lucide-react';
import { Button } from '../../components/button.tsx';
import { joinFacts } from '../../i18n/format.ts';
import { failureLine } from '../../i18n/host-wording.ts';
import { openRun } from '../../state/route.ts';
import { forgetBroadcast, type Receipt, useBroadcast } from './broadcast.ts';
import { t } from './messages.ts';

const LOOKS = {
  received: [CheckCheck, 'text-good'],
  waiting: [Clock, 'text-dim'],
  missed: [CircleX, 'text-bad'],
} as const;

export function Receipts() {
  const sent = useBroadcast();
  if (!sent) return null;
  const { text, receipts } = sent;
  const having = (state: Receipt['state']) => receipts.filter((receipt) => receipt.state === state);
  const ordered = (['missed', 'waiting', 'received'] as const).flatMap(having);
  const count = (state: Receipt['state']) => having(state).length;
  return (
    <section aria-label={t('receipts')} className="flex flex-col gap-1.5">
      <div className="flex items-center gap-3">
        <p role="status" className="shrink-0 font-semibold">
          {joinFacts(
            t('receivedBy', { count: count('received'), total: receipts.length }),
            count('waiting') > 0 && t('stillWaiting', { count: count('waiting') }),
            count('missed') > 0 && t('missedBy', { count: count('missed') }),
          )}
        </p>
        <p className="flex-1 truncate text-dim">{text}</p>
        <Button variant="quiet" icon={X} label={t('hideReceipts')} onClick={forgetBroadcast} />
      </div>
      <ul className="flex max-h-24 flex-wrap gap-1.5 overflow-y-auto">
        {ordered.map(({ run, state, failure }) => {
          const [Icon, color] = LOOKS[state];
          const word = t(`receipt-${state}`);
          return (
            <li key={run.id}>
              <button
                type="button"
                title={failure ? failureLine(failure) : word}
                className="flex h-6 max-w-56 items-center gap-1.5 rounded-md border px-2 text-xs hover:bg-raised"
                onClick={() => openRun(run)}
              >
                <Icon className={color} />
                <span className="truncate">{run.slug}</span>
                <span className={clsx('shrink-0', color)}>{word}</span>
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
