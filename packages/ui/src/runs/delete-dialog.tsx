import type { Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { Button } from '../components/button.tsx';
import { Dialog } from '../components/dialog.tsx';
import { FailureNote } from '../components/states.tsx';
import { call } from '../host/bridge.ts';
import { useSubmission } from '../host/use-submission.ts';
import { hostWords } from '../i18n/host-wording.ts';
import { setDraft } from '../state/preferences.ts';
import { toast } from '../state/toasts.ts';
import { t } from './messages.ts';

export const canDelete = ({ status, parentId }: Run): boolean => !isLive(status) && parentId === null;

/** Deleting cannot be undone, so it is the one action that asks first. */
export function DeleteDialog({ run, onClose }: { run: Run; onClose(): void }) {
  const losesPatch = run.patch?.state === 'pending' || run.patch?.state === 'imported' || !!run.captureFailure;
  const { submit, isPending, failure } = useSubmission(async () => {
    const { warnings = [] } = await call('runs.delete', { id: run.id, force: losesPatch });
    if (warnings[0]) toast(hostWords(warnings[0]));
    setDraft(`message ${run.id}`);
    onClose();
  });
  return (
    <Dialog title={t('deleteTitle', { name: run.slug })} onClose={onClose}>
      <p className="text-dim">{t(losesPatch ? 'deletePatchHint' : 'deleteHint')}</p>
      {run.ignoredFiles && <p className="text-dim">{t('deleteIgnoredHint', { count: run.ignoredFiles })}</p>}
      <FailureNote failure={failure} />
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>{t('keep')}</Button>
        <Button variant="danger" aria-busy={isPending} onClick={submit}>
          {t('delete')}
        </Button>
      </div>
    </Dialog>
  );
}
