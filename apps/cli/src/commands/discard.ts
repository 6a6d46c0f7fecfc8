import { command } from '../arguments/command.ts';
import { idOption } from '../arguments/options.ts';
import { call } from '../host.ts';
import { print } from '../output/index.ts';

export const discardCommand = command('discard', 'Set a patch aside; it is kept until its run is deleted', [
  'zsw discard --id sa-1a2b3c4d',
  'zsw discard --id sa-1a2b3c4d --restore',
])
  .addOption(idOption())
  .option('--restore', 'bring a discarded patch back')
  .action(async ({ id, restore }) => {
    const { state, partlyApplied } = await call(restore ? 'patches.restore' : 'patches.discard', { id });
    const stays = partlyApplied && !restore;
    await print({ id, state, partlyApplied }, () =>
      stays
        ? [
            `The rest of the patch of ${id} is discarded.`,
            `What was applied stays in your files: zsw undo --id ${id} takes it out.`,
          ]
        : `The patch of ${id} is ${state}.`,
    );
  });
