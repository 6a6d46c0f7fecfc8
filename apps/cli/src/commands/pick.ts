import { command } from '../arguments/command.ts';
import { idOption } from '../arguments/options.ts';
import { call } from '../host.ts';
import { printApplied, printUndone } from '../output/patches.ts';

export const pickCommand = command('pick', 'Apply one of the attempts at a task, and stop and discard the others', [
  'zsw pick --id sa-1a2b3c4d',
  'zsw pick --id sa-1a2b3c4d --undo',
])
  .addOption(idOption())
  .option('--undo', "take it back out, and restore the others' patches")
  .action(async ({ id, undo }) => {
    if (undo) await printUndone(id, await call('patches.unpick', { id }));
    else await printApplied(await call('patches.pick', { id }), 'is applied, and the other attempts are set aside');
  });
