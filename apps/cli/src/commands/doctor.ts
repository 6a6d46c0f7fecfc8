import { randomUUID } from 'node:crypto';
import { Option } from '@commander-js/extra-typings';
import type { Check } from '@zsw/core/contract';
import { toFailure } from '@zsw/core/contract/errors';
import { command, usageError } from '../arguments/command.ts';
import { projectDirectory } from '../arguments/input.ts';
import { cwdOption } from '../arguments/options.ts';
import { call } from '../host.ts';
import { EXIT, print } from '../output/index.ts';
import { showingProgress } from '../output/progress.ts';

function hostFailed(error: unknown): Check[] {
  const { code, message, remedy } = toFailure(error);
  if (code === 'nested_call') throw error;
  if (code !== 'internal') return [{ name: 'host', state: 'failed', message, remedy }];
  // The system refused the socket or the folder.
  return [{ name: 'data folder', state: 'failed', message, remedy: 'Set ZSW_ROOT to a folder that you can write to.' }];
}

function verdictOn(checks: Check[]): boolean {
  const ok = checks.every(({ state }) => state !== 'failed');
  if (!ok) process.exitCode = EXIT.failed;
  return ok;
}

async function checkProject(cwd: string, save: boolean): Promise<void> {
  const checkId = randomUUID();
  const report = await showingProgress(
    { preparing: 'Making a worktree…', running: 'Running the check…' },
    () => call('projects.checkProgress', { checkId }),
    call('projects.check', { cwd, checkId }),
  );
  const hasProposals = Object.keys(report.proposed).length > 0;
  const saved = save && hasProposals ? await call('projects.saveSettings', { cwd, settings: report.proposed }) : null;
  await print({ ok: verdictOn(report.checks), ...report, saved }, ({ projectReport }) => projectReport(report, saved));
}

export const doctorCommand = command('doctor', 'Check the set-up and say how to mend it; exits 1 if zsw cannot work', [
  'zsw doctor',
  'zsw doctor --project',
  'zsw doctor --project --save',
])
  .option('--project', "make a worktree of this project instead, and run the project's check there")
  .addOption(new Option('--save', 'with --project, write the settings that it finds to .zsw/config.json'))
  .addOption(cwdOption())
  .action(async ({ project, save = false, ...options }) => {
    if (project) return checkProject(projectDirectory(options), save);
    if (save || options.cwd) throw usageError('--save and --cwd need --project', 'zsw doctor');
    const checks = await call('host.check', {}).catch(hostFailed);
    await print({ ok: verdictOn(checks), checks }, ({ checkList }) => checkList(checks));
  });
