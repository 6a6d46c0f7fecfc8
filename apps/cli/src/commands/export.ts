import { resolve } from 'node:path';
import { exportFolderName } from '@zsw/core/contract/export-name';
import { command } from '../arguments/command.ts';
import { repeated } from '../arguments/values.ts';
import { call } from '../host.ts';
import { print } from '../output/index.ts';

export const exportCommand = command('export', 'Write runs to a folder, as plain files', [
  'zsw export ~/zsw-backup',
  'zsw export --id sa-1a2b3c4d',
])
  .argument('[dir]', 'a new or empty folder (default: ./zsw-export-DATE)')
  .option('--id <id>', 'only this run; repeat it for several', repeated)
  .option('--with-secrets', 'leave your keys in tasks, patches and kept files')
  .action(async (directory, { id: ids, withSecrets }) => {
    const result = await call('runs.export', { ids, withSecrets, directory: resolve(directory ?? exportFolderName()) });
    await print(result, ({ count }) => [
      `Exported ${count(result.exported, 'run')} to ${result.directory}.`,
      ...(result.redacted ?? []).map((path) => `${path} has [redacted] in the place of a key.`),
    ]);
  });
