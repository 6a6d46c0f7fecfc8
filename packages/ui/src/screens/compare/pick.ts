import type { ApplyPreview, Run } from '@zsw/core/contract';
import { assertStillChecked, assertWritten } from '../../features/changes/actions.ts';
import { t as tChanges } from '../../features/changes/messages.ts';
import { call } from '../../host/bridge.ts';
import { refreshQueries } from '../../host/use-query.ts';
import { toast } from '../../state/toasts.ts';
import { t } from './messages.ts';

export async function pickWinner(winner: Run, number: number, shown: ApplyPreview | undefined): Promise<void> {
  await assertStillChecked(winner, shown);
  await assertWritten(call('patches.pick', { id: winner.id }));
  toast(t('pickedToast', { number }), { label: t('undo'), run: () => undoPick(winner) });
}

export async function undoPick({ id, slug }: Run): Promise<void> {
  await call('patches.unpick', { id }).finally(refreshQueries);
  toast(tChanges('undoneToast', { name: slug }));
}
