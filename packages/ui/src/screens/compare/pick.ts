import type { ApplyPreview, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { assertStillChecked, restorePatch, undoPatch, writePatch } from '../../features/changes/actions.ts';
import { call } from '../../host/bridge.ts';
import { awaitsReview } from '../../state/sort-board.ts';
import { toast } from '../../state/toasts.ts';
import { t } from './messages.ts';

const stopped = async (run: Run): Promise<Run> =>
  isLive(run.status) ? (await call('runs.cancel', { id: run.id })).run : run;

/** The others are stopped and discarded only once the winner is in. */
export async function pickWinner(winner: Run, attempts: Run[], shown: ApplyPreview | undefined): Promise<void> {
  await assertStillChecked(winner, shown);
  await writePatch(winner, {});
  const others = await Promise.all(attempts.filter((run) => run !== winner).map(stopped));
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
