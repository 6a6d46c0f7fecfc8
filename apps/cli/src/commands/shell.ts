import { useConsole } from '../console.ts';
import { idOption } from '../options.ts';
import { command } from '../usage.ts';

export const shellCommand = command(
  'shell',
  'Open your shell where a run works; edits in its worktree join its patch',
  ['zsw shell --id sa-1a2b3c4d'],
)
  .addOption(idOption())
  .action(({ id }) => useConsole(id, 'shell'));
