import { call } from '../host.ts';
import { idOption } from '../options.ts';
import { print } from '../output.ts';
import { command } from '../usage.ts';

export const discardCommand = command('discard', 'Set a patch aside; it is kept until its run is deleted', [
  'zsw discard --id sa-1a2b3c4d',
  'zsw discard --id sa-1a2b3c4d --restore',
])
  .addOption(idOption())
  .option('--restore', 'bring a discarded patch back')
  .action(async ({ id, restore }) => {
    const { state } = await call(restore ? 'patches.restore' : 'patches.discard', { id });
    await print({ id, state }, () => `The patch of ${id} is ${state}.`);
  });
