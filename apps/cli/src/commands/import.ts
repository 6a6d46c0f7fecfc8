import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { command } from '../arguments/command.ts';
import { call } from '../host.ts';
import { print } from '../output/index.ts';

export const importCommand = command('import', 'Read an export, or the history of zsw 1.0; it is safe to repeat', [
  'zsw import ~/zsw-backup',
  'zsw import',
])
  .argument('[dir]', "what `zsw export` wrote, or 1.0's data folder (default: ~/.zcode/zsw)")
  .action(async (directory) => {
    const result = await call('runs.import', { directory: resolve(directory ?? join(homedir(), '.zcode', 'zsw')) });
    const { imported, updated, unchanged, skippedLines } = result;
    await print(result, ({ count }) => [
      `Imported ${count(imported, 'run')}; ${updated} updated, ${unchanged} unchanged.`,
      ...(skippedLines > 0 ? [`Skipped ${count(skippedLines, 'line')} of records.jsonl that could not be used.`] : []),
    ]);
  });
