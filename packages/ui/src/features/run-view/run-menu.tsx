import type { Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { Ellipsis } from 'lucide-react';
import { useState } from 'react';
import { Button, copyText } from '../../components/button.tsx';
import { Menu } from '../../components/menu.tsx';
import { call } from '../../host/bridge.ts';
import { canDelete, DeleteDialog } from '../../runs/delete-dialog.tsx';
import { t as tRuns } from '../../runs/messages.ts';
import { exportRuns, relocateRun } from '../../runs/transfer.ts';
import { openForkForm } from '../run-form/run-again.tsx';
import { t } from './messages.ts';

const canPause = ({ kind, status, parentId, waitingFor }: Run): boolean =>
  kind === 'agent' && parentId === null && isLive(status) && waitingFor !== 'resume';

const canFork = (run: Run): boolean => run.kind === 'agent' && run.rounds > 0;

/** What is seldom done to a run. */
export function RunMenu({ run }: { run: Run }) {
  const [isDeleting, setDeleting] = useState(false);
  const items = [
    ...(canPause(run) ? [{ label: tRuns('pause'), action: () => call('agents.pause', { id: run.id }) }] : []),
    ...(canFork(run) ? [{ label: t('fork'), action: () => openForkForm(run) }] : []),
    { label: t('copyId'), action: () => copyText(run.id) },
    { label: t('export'), action: () => exportRuns([run.id]) },
    ...(run.patch && !isLive(run.status) ? [{ label: tRuns('relocate'), action: () => relocateRun(run.id) }] : []),
    ...(canDelete(run) ? [{ label: t('deleteRun'), action: () => setDeleting(true) }] : []),
  ];
  return (
    <>
      <Menu trigger={<Button variant="quiet" icon={Ellipsis} label={t('runActions')} />} items={items} />
      {isDeleting && <DeleteDialog run={run} onClose={() => setDeleting(false)} />}
    </>
  );
}
