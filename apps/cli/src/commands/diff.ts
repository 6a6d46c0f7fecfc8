import { command } from '../arguments/command.ts';
import { idOption } from '../arguments/options.ts';
import { call } from '../host.ts';
import { printBytes } from '../output/bytes.ts';

export const diffCommand = command('diff', "Print a run's patch", [
  'zsw diff --id sa-1a2b3c4d',
  'zsw diff --id sa-1a2b3c4d > fix.patch',
])
  .addOption(idOption())
  .action(({ id }) => printBytes((offset) => call('patches.read', { id, offset })));
