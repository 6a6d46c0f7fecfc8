import { command } from '../arguments/command.ts';
import { idsOption } from '../arguments/options.ts';
import { call } from '../host.ts';
import { forEachId, type Outcome, printOutcomes } from '../runs/each-id.ts';

export const deleteCommand = command('delete', 'Delete finished runs with their transcripts, outputs and patches', [
  'zsw delete --id sa-1a2b3c4d',
])
  .addOption(idsOption())
  .option('--force', 'even a run whose patch has not been applied')
  .action(async ({ id: ids, force }) => {
    const remove = async (id: string): Promise<Outcome> => {
      const json = await call('runs.delete', { id, force });
      return { json, sentence: [`Deleted ${id}.`, ...(json.warnings ?? [])].join(' ') };
    };
    await printOutcomes(await forEachId(ids, remove));
  });
