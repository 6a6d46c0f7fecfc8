import { command } from '../arguments/command.ts';
import { idOption } from '../arguments/options.ts';
import { pathOption, pathsOf } from '../arguments/patch-paths.ts';
import { call } from '../host.ts';
import { print } from '../output/index.ts';

const WORDS = { whole: 'accepted', part: 'accepted in part', none: 'not accepted' };

export const acceptCommand = command('accept', 'Mark a patch for landing, as the review queue does', [
  'zsw accept --id sa-1a2b3c4d',
  'zsw accept --id sa-1a2b3c4d --path src/retry.ts',
])
  .addOption(idOption())
  .addOption(pathOption())
  .option('--undo', 'take the mark away')
  .action(async ({ id, path, undo }) => {
    const { accepted = null } = undo
      ? await call('patches.unaccept', { id })
      : await call('patches.accept', { id, paths: path && (await pathsOf(id, path, 'zsw accept')) });
    await print({ id, accepted }, () => `The patch of ${id} is ${WORDS[accepted ?? 'none']}.`);
  });
