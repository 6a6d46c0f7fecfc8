import { resolve } from 'node:path';
import type { CallInput } from '@zsw/core/contract';
import { command, usageError } from '../arguments/command.ts';
import { idOption } from '../arguments/options.ts';
import { repeated } from '../arguments/values.ts';
import { call } from '../host.ts';
import { printBytes } from '../output/bytes.ts';
import { EXIT, print } from '../output/index.ts';

async function list(id: string): Promise<void> {
  const files = await call('ignored.list', { id });
  await print(files, ({ count }) =>
    files.length > 0
      ? files.map(({ path, size }) => `${path} (${count(size, 'byte')})`)
      : `${id} has no ignored files.`,
  );
}

async function copyOut(request: CallInput<'ignored.copy'>): Promise<void> {
  const result = await call('ignored.copy', request);
  const { directory, copied, same, inTheWay } = result;
  if (inTheWay.length > 0) process.exitCode = EXIT.failed;
  await print(result, ({ count, styled }) => [
    `Copied ${count(copied.length, 'file')} to ${directory}${same.length > 0 ? `, which had ${same.length} already` : ''}.`,
    ...inTheWay.map((path) => styled('red', `${path} is left out, because something else is there.`)),
    ...(inTheWay.length > 0 ? ['Copy those to another folder with --to.'] : []),
  ]);
}

export const filesCommand = command('files', 'List, print or copy out the ignored files that a run made', [
  'zsw files --id sa-1a2b3c4d',
  'zsw files --id sa-1a2b3c4d --show dist/report.html',
  'zsw files --id sa-1a2b3c4d --copy --path dist',
])
  .addOption(idOption())
  .option('--show <path>', 'print this file')
  .option('--copy', "copy them into the run's checkout, overwriting nothing")
  .option('--to <dir>', 'with --copy, into this folder instead')
  .option('--path <path>', 'with --copy, only this file or folder; repeat it for several', repeated)
  .action(async ({ id, show, copy, to, path: paths }) => {
    if (copy && show !== undefined) throw usageError('--show and --copy do not go together', 'zsw files');
    if (!copy && (to !== undefined || paths)) throw usageError('--to and --path need --copy', 'zsw files');
    if (to === '' || paths?.includes('')) throw usageError('--to or --path is empty', 'zsw files');
    if (copy) await copyOut({ id, paths, directory: to && resolve(to) });
    else if (show === undefined) await list(id);
    else await printBytes((offset) => call('ignored.read', { id, path: show, offset }));
  });
