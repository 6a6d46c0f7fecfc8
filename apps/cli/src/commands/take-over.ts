import { useConsole } from '../console.ts';
import { idOption } from '../options.ts';
import { command } from '../usage.ts';

export const takeOverCommand = command(
  'take-over',
  "Stop an agent's turn, and talk to it in its engine's own interface",
  ['zsw take-over --id sa-1a2b3c4d'],
)
  .addOption(idOption())
  .action(({ id }) => useConsole(id, 'engine'));
