import type { ApplyResult, CallOutput, Rejection } from '@zsw/core/contract';
import { EXIT, print } from './index.ts';

const REASONS: Record<Rejection['reason'], string> = {
  conflict: 'it conflicts in',
  'in-the-way': 'it would overwrite files that git ignores:',
  'check-failed': 'the check fails with its changes to',
};

/** `done` says what became of each patch that went in. */
export async function printApplied({ entry, ...result }: ApplyResult, done: string): Promise<void> {
  const unproven = result.rejected.filter(({ brokenAlready }) => brokenAlready);
  if (result.rejected.length > 0) process.exitCode = EXIT.failed;
  await print(result, ({ styled }) => [
    ...result.applied.flatMap((id) => {
      const files = result.leftOut?.find((each) => each.id === id)?.files;
      if (!files) return styled('green', `${id} ${done}.`);
      const spared = `${id} ${done}, except where it would remove your uncommitted work: ${files.join(', ')}`;
      return [styled('yellow', spared), `To apply that too: zsw apply --id ${id} --path FILE`];
    }),
    ...(entry && result.applied.length > 1 ? [`Take them all back out: zsw undo --entry ${entry}`] : []),
    ...result.rejected
      .filter((each) => !unproven.includes(each))
      .flatMap(({ id, reason, files, output }) => [
        styled('red', `${id} is left out, because ${REASONS[reason]} ${files.join(', ')}`),
        ...(output ? [styled('dim', output.trimEnd())] : []),
        ...(reason === 'conflict' ? [`Have its agent settle that: zsw redo --id ${id}`] : []),
      ]),
    ...unproven
      .slice(0, 1)
      .flatMap(({ output = '' }) => [
        styled('dim', output.trim()),
        styled('red', `The check is broken already, so these are left out: ${unproven.map(({ id }) => id).join(', ')}`),
        'Mend the check first. A patch that mends it lands if you apply it by itself.',
      ]),
  ]);
}

export const printUndone = (id: string, { files }: CallOutput<'patches.undo'>) =>
  print({ id, files }, ({ count }) => `${id} is taken out of ${count(files.length, 'file')}.`);
