import type { Run } from '@zsw/core/contract';
import { useState } from 'react';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { TextField } from '../../components/fields.tsx';
import { FailureNote } from '../../components/states.tsx';
import { useSubmission } from '../../host/use-submission.ts';
import { commitPatch } from './actions.ts';
import { t } from './messages.ts';
import type { Selection } from './selection.ts';

export function BranchDialog({ run, select, onClose }: { run: Run; select(): Promise<Selection>; onClose(): void }) {
  const [name, setName] = useState(`zsw/${run.slug.replace(/[^\p{L}\p{N}_]+/gu, '-')}`);
  const { submit, isPending, failure } = useSubmission(async () => {
    await commitPatch(run, await select(), name.trim());
    onClose();
  });
  return (
    <Dialog title={t('commit')} onClose={onClose}>
      <form onSubmit={submit} className="flex flex-col gap-4">
        <TextField label={t('branch')} hint={t('branchHint')} value={name} onChange={setName} />
        <FailureNote failure={failure} />
        <Button type="submit" variant="primary" className="self-end" disabled={!name.trim()} aria-busy={isPending}>
          {t('createBranch')}
        </Button>
      </form>
    </Dialog>
  );
}
