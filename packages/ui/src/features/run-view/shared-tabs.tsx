import type { Run } from '@zsw/core/contract';
import { onDemand } from '../../components/on-demand.tsx';
import type { Tab } from '../../components/tabs.tsx';
import { Details } from './details.tsx';
import { t } from './messages.ts';

const Terminal = onDemand(() => import('./terminal.tsx'));
const IgnoredFiles = onDemand(() => import('../ignored-files/ignored-files.tsx'));
const Changes = onDemand(() => import('../changes/changes.tsx'));

export const changesTab = (run: Run): Tab | false =>
  run.isolated && { name: 'changes', label: t('changes'), count: run.patch?.files, content: <Changes run={run} /> };

export const ignoredFilesTab = (run: Run): Tab | false =>
  !!run.ignoredFiles && {
    name: 'files',
    label: t('ignoredFiles'),
    count: run.ignoredFiles,
    content: <IgnoredFiles run={run} />,
  };

export const terminalTab = (run: Run): Tab => ({
  name: 'terminal',
  label: t('terminal'),
  content: <Terminal run={run} />,
});

export const detailsTab = (run: Run): Tab => ({ name: 'details', label: t('details'), content: <Details run={run} /> });
