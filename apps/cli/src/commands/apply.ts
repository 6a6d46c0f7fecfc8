import { realpathSync } from 'node:fs';
import { isAbsolute, posix, relative, resolve, sep } from 'node:path';
import type { Rejection } from '@zsw/core/contract';
import { command, usageError } from '../arguments/command.ts';
import { idsOption } from '../arguments/options.ts';
import { repeated } from '../arguments/values.ts';
import { call } from '../host.ts';
import { EXIT, print } from '../output/index.ts';
import { showingRequests } from '../runs/asking.ts';

const REASONS: Record<Rejection['reason'], string> = {
  conflict: 'it conflicts in',
  'in-the-way': 'it would overwrite files that git ignores:',
  'check-failed': 'the check fails with its changes to',
};

/** As git reads a path: from the current directory. Outside the project, it is read from the project's top. */
function fromTop(project: string, path: string): string {
  // An unset variable would otherwise choose the whole directory.
  if (!path) throw usageError('--path is empty', 'zsw apply');
  const inProject = relative(project, resolve(realpathSync('.'), path));
  const isOutside = isAbsolute(inProject) || inProject.split(sep)[0] === '..';
  return posix.normalize((isOutside ? path : inProject).replaceAll(sep, '/'));
}

async function pathsOf(id: string, paths: string[]): Promise<string[]> {
  const { project } = await call('runs.get', { id });
  return paths.map((path) => fromTop(project, path));
}

async function projectCheckOf(id: string): Promise<string> {
  const { projectCheck } = await call('patches.preview', { id });
  if (!projectCheck) throw usageError('--check needs a command, as .zsw/config.json has no "check"', 'zsw apply');
  return projectCheck;
}

export const applyCommand = command('apply', 'Merge patches into your checkout, over any uncommitted work', [
  'zsw apply --id sa-1a2b3c4d',
  'zsw apply --id sa-1a2b3c4d --path src/retry.ts',
  'zsw apply --id sa-1a2b3c4d --id sa-5e6f7a8b --check "npm test"',
  'zsw apply --id sa-1a2b3c4d --branch fix/retry',
])
  .addOption(idsOption())
  .option('--path <path>', 'only this file or folder; repeat it for several', repeated)
  .option('--check [command]', "leave out patches that make this fail (default: the project's check)")
  .option('--branch <name>', 'commit to a new branch from HEAD, and leave the checkout alone')
  .option('--dry-run', 'report what would happen, and write nothing')
  .action(async ({ id: ids, path, check, branch, dryRun }) => {
    const [first = ''] = ids;
    const request = {
      ids,
      paths: path && (await pathsOf(first, path)),
      check: check === true ? await projectCheckOf(first) : check,
      branch,
      dryRun,
    };
    const apply = () => call('patches.apply', request);
    const result = await (check ? showingRequests(first, apply) : apply());
    const unproven = result.rejected.filter(({ brokenAlready }) => brokenAlready);
    if (result.rejected.length > 0) process.exitCode = EXIT.failed;
    const done = dryRun ? 'would apply' : branch ? `is committed to ${branch}` : 'is applied';
    await print(result, ({ styled }) => [
      ...result.applied.map((id) => styled('green', `${id} ${done}.`)),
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
          styled(
            'red',
            `The check is broken already, so these are left out: ${unproven.map(({ id }) => id).join(', ')}`,
          ),
          'Mend the check first. A patch that mends it lands if you apply it by itself.',
        ]),
    ]);
  });
