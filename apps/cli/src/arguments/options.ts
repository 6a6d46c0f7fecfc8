import { InvalidArgumentError, Option } from '@commander-js/extra-typings';
import type { Status } from '@zsw/core/contract';
import { ACCESS_LEVELS, RUNNER_KINDS } from '@zsw/core/contract/choices';
import { STATUSES } from '@zsw/core/contract/status';
import { commaList, directory, repeated, wholeNumber } from './values.ts';

// Options that mean the same in several commands.

export const idOption = () => new Option('--id <id>', 'the id of an agent or a workflow run').makeOptionMandatory();

export const idsOption = () =>
  new Option('--id <id>', 'the id of an agent or a workflow run; repeat it for several')
    .argParser(repeated)
    .makeOptionMandatory();

export const cwdOption = () =>
  new Option('--cwd <dir>', 'the project directory (default: the current one)').argParser(directory);

export const engineOption = () => new Option('--engine <id>', 'the engine (default: the defaultEngine setting)');

export const modelOption = () => new Option('--model <name>', "one of `zsw models` (default: the engine's own)");

export const runnerOption = () =>
  new Option('--runner <kind>', 'a resident engine, or a process for each turn')
    .choices(RUNNER_KINDS)
    .env('ZSW_RUNNER');

export const accessOption = () =>
  new Option('--access <level>', 'what agents may do unasked (default: the access setting)').choices(ACCESS_LEVELS);

export const limitOption = () =>
  new Option('--limit <n>', 'the most rows to print (default: 100)').argParser(wholeNumber);

function statuses(value: string, earlier: Status[] | undefined): Status[] {
  const named = commaList(value.toLowerCase()).map((name) => {
    const status = STATUSES.find((known) => known === name);
    if (!status) throw new InvalidArgumentError(`The statuses are ${STATUSES.join(', ')}.`);
    return status;
  });
  return [...(earlier ?? []), ...named];
}

export const statusOption = () =>
  new Option('--status <list>', `only runs with one of these: ${STATUSES.join(', ')}`).argParser(statuses);

export const baseOption = () =>
  new Option('--base <ref>', 'work in a worktree that starts from this branch, tag or commit');
