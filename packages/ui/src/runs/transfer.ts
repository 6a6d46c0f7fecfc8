import { exportFolderName } from '@zsw/core/contract/export-name';
import { call, shell } from '../host/bridge.ts';
import { toast } from '../state/toasts.ts';
import { t } from './messages.ts';

/** Without `ids`, every run. They go in a new folder within the one that the user picks. */
export async function exportRuns(ids?: string[]): Promise<void> {
  const parent = await shell.pickDirectory();
  if (!parent) return;
  const { directory, exported, redacted } = await call('runs.export', {
    ids,
    directory: `${parent}/${exportFolderName()}`,
  });
  toast(t('exported', { count: exported, directory }));
  if (redacted) toast(t('redacted', { count: redacted.length }));
}

export async function relocateRun(id: string): Promise<void> {
  const directory = await shell.pickDirectory();
  if (!directory) return;
  const { project } = await call('runs.relocate', { id, directory });
  toast(t('relocated', { project }));
}

export async function importRuns(): Promise<void> {
  const directory = await shell.pickDirectory();
  if (directory) toast(t('imported', await call('runs.import', { directory })));
}
