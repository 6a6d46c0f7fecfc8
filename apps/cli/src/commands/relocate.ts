import { resolve } from 'node:path';
import { command } from '../arguments/command.ts';
import { idsOption } from '../arguments/options.ts';
import { call } from '../host.ts';
import { forEachId, type Outcome, printOutcomes } from '../runs/each-id.ts';

export const relocateCommand = command('relocate', 'Bind runs to another checkout, so that their patches apply there', [
  'zsw relocate --id sa-1a2b3c4d',
  'zsw relocate --id sa-1a2b3c4d ~/src/shop',
])
  .argument('[dir]', 'a folder of that checkout (default: the current one)')
  .addOption(idsOption())
  .action(async (directory, { id: ids }) => {
    const relocate = async (id: string): Promise<Outcome> => {
      const { project } = await call('runs.relocate', { id, directory: resolve(directory ?? '.') });
      return { json: { id, project }, sentence: `${id} now belongs to ${project}.` };
    };
    await printOutcomes(await forEachId(ids, relocate));
  });
