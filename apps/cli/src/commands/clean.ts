import { command } from '../arguments/command.ts';
import { decimal } from '../arguments/values.ts';
import { call } from '../host.ts';
import { print } from '../output/index.ts';

export const cleanCommand = command('clean', 'Free disk space; an unapplied patch is always kept', [
  'zsw clean',
  'zsw clean --older-than 30 --dry-run',
])
  .option('--older-than <days>', 'also delete finished runs older than this', decimal)
  .option('--dry-run', 'only say what would go')
  .action(async ({ olderThan, dryRun }) => {
    const cleaned = await call('runs.clean', { olderThanDays: olderThan, dryRun });
    const { deleted, kept, worktreesRemoved, warnings = [] } = cleaned;
    await print(cleaned, ({ count }) => [
      `${dryRun ? 'Would remove' : 'Removed'} ${count(worktreesRemoved, 'spare worktree')} and ${count(deleted.length, 'run')}.`,
      ...kept.map(({ id, reason }) => `Kept ${id}: ${reason}`),
      ...warnings,
    ]);
  });
