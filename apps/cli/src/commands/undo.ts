import { call } from '../host.ts';
import { idOption } from '../options.ts';
import { print } from '../output.ts';
import { command } from '../usage.ts';

export const undoCommand = command('undo', 'Take an applied patch back out, keeping later edits', [
  'zsw undo --id sa-1a2b3c4d',
])
  .addOption(idOption())
  .action(async ({ id }) => {
    const { files } = await call('patches.undo', { id });
    await print({ id, files }, ({ count }) => `${id} is taken out of ${count(files.length, 'file')}.`);
  });
