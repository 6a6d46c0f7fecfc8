import type { Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { call } from '../../host/bridge.ts';
import { awaitsReview } from '../../state/sort-board.ts';
import { toast } from '../../state/toasts.ts';
import { restorePatch, undoPatch, writePatch } from '../changes/actions.ts';
import { t } from './messages.ts';

/** The others are discarded only once the winner is in. One that still works is left to finish. */
export async function pickWinner(winner: Run, attempts: Run[]): Promise<void> {
  await writePatch(winner, {});
  const others = attempts.filter((run) => run !== winner && !isLive(run.status));
  const losers = others.filter(awaitsReview);
  await Promise.all([
    ...losers.map(({ id }) => call('patches.discard', { id })),
    ...others.filter(({ failure }) => failure).map(({ id }) => call('runs.dismiss', { id })),
  ]);
  toast(t('pickedToast', { number: attempts.indexOf(winner) + 1 }), {
    label: t('undo'),
    run: () => undoPick(winner, losers),
  });
}

export async function undoPick(winner: Run, discarded: Run[]): Promise<void> {
  await undoPatch(winner);
  await Promise.all(discarded.map(restorePatch));
}
