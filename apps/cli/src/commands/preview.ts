import { Option } from '@commander-js/extra-typings';
import { command } from '../arguments/command.ts';
import { idOption } from '../arguments/options.ts';
import { wholeNumber } from '../arguments/values.ts';
import { call } from '../host.ts';
import { print } from '../output/index.ts';
import { showingProgress } from '../output/progress.ts';
import { showingRequests } from '../runs/asking.ts';

export const previewCommand = command('preview', "Print a loopback address that reaches a run's server", [
  'zsw preview --id sa-1a2b3c4d',
  'zsw preview --id sa-1a2b3c4d --stop',
])
  .addOption(idOption())
  .option('--port <n>', "which of the server's ports to reach (default: the one that serves a page)", wholeNumber)
  .addOption(new Option('--stop', 'end the preview, and any server that zsw started for it').conflicts('port'))
  .action(async ({ id, port, stop }) => {
    if (stop) {
      const result = await call('previews.stop', { id });
      return print(result, () => (result.stopped ? `The preview of ${id} is stopped.` : `${id} has no preview.`));
    }
    const preview = await showingRequests(id, () =>
      showingProgress(
        { preparing: 'Making a worktree…', running: 'Starting the server…' },
        async () => (await call('previews.inspect', { id })).progress,
        call('previews.open', { id, port }),
      ),
    );
    const others = preview.ports.filter((each) => each !== preview.port);
    const choice = others.length > 0 ? ` For ${others.join(' or ')}, add --port.` : '';
    await print(preview, ({ styled }) => [
      preview.url,
      styled('dim', `It leads to the run's port ${preview.port}.${choice} To end it: zsw preview --id ${id} --stop`),
    ]);
  });
