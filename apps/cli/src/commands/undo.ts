import { resolve } from 'node:path';
import { command, usageError } from '../arguments/command.ts';
import { idOption } from '../arguments/options.ts';
import { directory, wholeNumber } from '../arguments/values.ts';
import { call } from '../host.ts';
import { print } from '../output/index.ts';
import { printUndone } from '../output/patches.ts';

async function list(id: string | undefined): Promise<void> {
  const entries = await call('patches.ledger', { id, limit: 1000 });
  await print({ entries }, () =>
    entries.length === 0
      ? 'Nothing has been applied.'
      : entries.map(({ entry, at, root, ids, undone }) =>
          [entry, new Date(at).toLocaleString(), root, ids.join(', '), ...(undone ? ['undone'] : [])].join('  '),
        ),
  );
}

async function copyReplaced(entry: number, folder: string): Promise<void> {
  const { files } = await call('patches.copyReplaced', { entry, directory: folder });
  await print({ entry, files }, ({ count }) => `Copied ${count(files.length, 'file')} to ${folder}.`);
}

export const undoCommand = command('undo', 'Take an applied patch back out, keeping later edits', [
  'zsw undo --id sa-1a2b3c4d',
  'zsw undo --list',
  'zsw undo --entry 12',
  'zsw undo --entry 12 --copy-to ../before',
])
  .addOption(idOption().makeOptionMandatory(false).conflicts('entry'))
  .option('--list', 'list the applies and landings, newest first, with the number of each entry')
  .option('--entry <number>', 'take out one apply or landing, even of a deleted run', wholeNumber)
  .option(
    '--copy-to <dir>',
    'with --entry, copy out the files that it replaced, and leave the checkout alone',
    directory,
  )
  .action(async ({ id, list: lists, entry, copyTo }) => {
    if (lists) return list(id);
    if (copyTo && entry === undefined) throw usageError('--copy-to needs --entry', 'zsw undo');
    if (entry !== undefined) {
      if (copyTo) return copyReplaced(entry, resolve(copyTo));
      const { files } = await call('patches.undoEntry', { entry });
      return print({ entry, files }, ({ count }) => `Entry ${entry} is taken out of ${count(files.length, 'file')}.`);
    }
    if (id === undefined) throw usageError('give --id, --entry or --list', 'zsw undo');
    await printUndone(id, await call('patches.undo', { id }));
  });
