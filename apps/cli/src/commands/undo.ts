import { command } from '../arguments/command.ts';
import { idOption } from '../arguments/options.ts';
import { call } from '../host.ts';
import { printUndone } from '../output/patches.ts';

export const undoCommand = command('undo', 'Take an applied patch back out, keeping later edits', [
  'zsw undo --id sa-1a2b3c4d',
])
  .addOption(idOption())
  .action(async ({ id }) => printUndone(id, await call('patches.undo', { id })));
