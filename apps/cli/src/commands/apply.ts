import { command, usageError } from '../arguments/command.ts';
import { idsOption } from '../arguments/options.ts';
import { pathOption, pathsOf } from '../arguments/patch-paths.ts';
import { call } from '../host.ts';
import { printApplied } from '../output/patches.ts';
import { showingRequests } from '../runs/asking.ts';

async function projectCheckOf(id: string): Promise<string> {
  const run = await call('runs.get', { id });
  const agents = run.kind === 'workflow' && !run.patch ? (await call('runs.list', { parentId: id })).runs : [];
  const { projectCheck } = await call('patches.preview', { id: agents.find(({ patch }) => patch)?.id ?? id });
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
  .addOption(pathOption().conflicts('accepted'))
  .option('--accepted', 'of a patch that is accepted in part, only that part')
  .option('--check [command]', "leave out patches that make this fail (default: the project's check)")
  .option('--branch <name>', 'commit to a new branch from HEAD, and leave the checkout alone')
  .option('--dry-run', 'report what would happen, and write nothing')
  .action(async ({ id: ids, path, accepted, check, branch, dryRun }) => {
    const [first = ''] = ids;
    for (const id of ids) await call('runs.relocate', { id, directory: process.cwd(), onlyIfMoved: true });
    const request = {
      ids,
      paths: path && (await pathsOf(first, path, 'zsw apply')),
      asAccepted: accepted,
      check: check === true ? await projectCheckOf(first) : check,
      branch,
      dryRun,
    };
    const apply = () => call('patches.apply', request);
    const result = await (check ? showingRequests(first, apply) : apply());
    await printApplied(result, dryRun ? 'would apply' : branch ? `is committed to ${branch}` : 'is applied');
  });
