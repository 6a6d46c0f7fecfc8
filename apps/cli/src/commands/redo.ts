import { call } from '../host.ts';
import { idOption } from '../options.ts';
import { print } from '../output.ts';
import { command } from '../usage.ts';

export const redoCommand = command('redo', 'Move a patch onto the current checkout; its agent settles any conflicts', [
  'zsw redo --id sa-1a2b3c4d',
])
  .addOption(idOption())
  .action(async ({ id }) => {
    const { conflicts } = await call('patches.redo', { id });
    await print({ id, conflicts }, () =>
      conflicts.length > 0
        ? [`${id} is settling the conflicts in ${conflicts.join(', ')}.`, `Wait for it: zsw wait --id ${id}`]
        : `${id} moved onto the current checkout with no conflict.`,
    );
  });
