import type { Rejection, Run } from '@zsw/core/contract';
import { ZswError } from '@zsw/core/contract/errors';
import { call } from '../../host/bridge.ts';
import { refreshQueries } from '../../host/use-query.ts';
import { toast } from '../../state/toasts.ts';
import { t } from './messages.ts';

const FILES_NAMED = 3;

export function describeRejection({ reason, files }: Rejection): string {
  return t(reason, { files: files.length > FILES_NAMED ? t('files', { count: files.length }) : files.join(', ') });
}

/** `version` is what the user saw, which is what they get even if the agent has gone on since. */
export async function applyPatch(run: Run, version?: string): Promise<void> {
  // Whether every other patch applies depends on the checkout.
  const { rejected } = await call('patches.apply', { ids: [run.id], version }).finally(refreshQueries);
  if (rejected[0]) throw new ZswError('patch_conflict', describeRejection(rejected[0]), t('nothingWritten'));
  toast(t('appliedToast', { name: run.slug }), { label: t('undo'), run: () => undoPatch(run) });
}

export async function undoPatch({ id, slug }: Run): Promise<void> {
  await call('patches.undo', { id }).finally(refreshQueries);
  toast(t('undoneToast', { name: slug }));
}

export const restorePatch = ({ id }: Run) => call('patches.restore', { id });

export async function discardPatch(run: Run): Promise<void> {
  await call('patches.discard', { id: run.id });
  toast(t('discardedToast', { name: run.slug }), { label: t('undo'), run: () => restorePatch(run) });
}
