import { call } from '../host.ts';
import { idOption } from '../options.ts';
import { print } from '../output.ts';
import { command } from '../usage.ts';

export const pauseCommand = command('pause', 'Let a workflow finish its working agents and start no more', [
  'zsw pause --id wf-1a2b3c4d',
])
  .addOption(idOption())
  .action(async ({ id }) => {
    const { id: runId, status, waitingFor } = await call('workflows.pause', { id });
    await print({ runId, status, waitingFor }, () => `Paused ${runId}. To go on: zsw resume --id ${runId}`);
  });
