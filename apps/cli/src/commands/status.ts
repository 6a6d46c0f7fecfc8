import { call } from '../host.ts';
import { idOption } from '../options.ts';
import { print } from '../output.ts';
import { wholeRecord } from '../records.ts';
import { command } from '../usage.ts';

export async function printStatus(id: string): Promise<void> {
  const run = await call('runs.get', { id });
  await print(wholeRecord(run), ({ record }) => record(run));
}

export const statusCommand = command('status', 'Show all that is known of a run', ['zsw status --id sa-1a2b3c4d'])
  .addOption(idOption())
  .action(({ id }) => printStatus(id));
