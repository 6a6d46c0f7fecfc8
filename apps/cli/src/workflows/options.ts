import { InvalidArgumentError } from '@commander-js/extra-typings';
import type { WorkflowLimits } from '@zsw/core/contract';
import { command } from '../arguments/command.ts';
import { accessOption, baseOption, engineOption, modelOption, runnerOption } from '../arguments/options.ts';
import { decimal, directory, wholeNumber } from '../arguments/values.ts';

const orNone =
  (parse: (value: string) => number) =>
  (value: string): number | 'none' =>
    value === 'none' ? value : parse(value);

function anyJson(value: string): { value: unknown } {
  try {
    // Wrapped, since commander takes a null for no value.
    return { value: JSON.parse(value) };
  } catch (error) {
    throw new InvalidArgumentError(`It must be JSON: ${(error as Error).message}.`);
  }
}

/** A command that takes a workflow run's limits. */
export const commandWithLimits = (...parts: Parameters<typeof command>) =>
  command(...parts)
    .option('--max-concurrent <n>', 'agents that work at once', wholeNumber)
    .option('--max-agents <n>', 'pause after this many agents', wholeNumber)
    .option('--max-tokens <n|none>', 'pause after this many tokens', orNone(wholeNumber))
    .option('--max-cost <dollars|none>', 'pause after this cost', orNone(decimal))
    .option(
      '--try-first <n|none>',
      'start this many agents of each phase, then wait; none releases the rest',
      orNone(wholeNumber),
    )
    .option('--detach', 'print the id and return, leaving the run going');

export type LimitOptions = ReturnType<ReturnType<typeof commandWithLimits>['opts']>;

export const limitsOf = ({
  maxConcurrent,
  maxAgents,
  maxTokens,
  maxCost,
  tryFirst,
}: LimitOptions): Partial<WorkflowLimits> => ({
  maxConcurrent,
  maxAgents,
  maxTokens: maxTokens === 'none' ? null : maxTokens,
  maxCost: maxCost === 'none' ? null : maxCost,
  tryFirst: tryFirst === 'none' ? null : tryFirst,
});

/** A command that starts a workflow. Flags that it does not know are left in its `args`, for the workflow's inputs. */
export const launchingCommand = (...parts: Parameters<typeof command>) =>
  commandWithLimits(...parts)
    .option('--task <text>', 'the task, where the workflow takes one; "-" reads it from standard input')
    .option('--args <json>', "the script's `args`", anyJson)
    .option('--workdir <dir>', 'where the agents work (default: the current directory)', directory)
    .option('--worktree', 'work in a copy of the repository and leave one patch')
    .addOption(baseOption())
    .option('--from <id>', "reuse that run's results wherever prompt, options and files are unchanged")
    .option('--dry-run', 'call no model: answers are made up from each schema')
    .addOption(engineOption())
    .addOption(modelOption())
    .addOption(runnerOption())
    .addOption(accessOption())
    .option('--timeout-ms <ms>', 'the time limit of the whole run (default: none)', wholeNumber)
    .option('--timeout-per-phase <ms>', 'the time limit of each agent (default: none)', wholeNumber)
    .allowUnknownOption()
    .allowExcessArguments();

export type LaunchOptions = ReturnType<ReturnType<typeof launchingCommand>['opts']>;
