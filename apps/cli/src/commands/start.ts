import { Option } from '@commander-js/extra-typings';
import type { AgentRun, RunDetail } from '@zsw/core/contract';
import { THINKING_LEVELS } from '@zsw/core/contract/choices';
import { command } from '../arguments/command.ts';
import { nameOrPath, projectDirectory, readSchema, textOrStdin } from '../arguments/input.ts';
import { accessOption, baseOption, cwdOption, engineOption, modelOption, runnerOption } from '../arguments/options.ts';
import { commaList, wholeNumber } from '../arguments/values.ts';
import { call } from '../host.ts';
import { notifyMode, waitResult, wholeRecord } from '../output/records.ts';
import { printOutcomes } from '../runs/each-id.ts';
import { printResults, waitFor } from '../runs/waiting.ts';

function startedFields({ id, slug, status, conversation }: AgentRun): object {
  const notify = notifyMode();
  const guidance = `Run \`zsw wait --id ${id}\` for the result. It blocks until then, so there is no need to poll.`;
  return { subagentId: id, slug, status, notify, conversation, ...(notify === 'polling' && { guidance }) };
}

export function printStarted(runs: AgentRun[]): Promise<void> {
  const outcomes = runs.map((run) => ({
    json: startedFields(run),
    sentence: `${run.id} (${run.slug}) is ${run.status === 'created' ? 'queued' : run.status}. For the result: zsw wait --id ${run.id}`,
  }));
  return printOutcomes(outcomes);
}

/** Scripts for zsw 1.0 find the result of `--local` at the top level. */
const localFields = (run: RunDetail): object => ({ ...wholeRecord(run), ...waitResult(run), notify: notifyMode() });

export const startCommand = command('start', 'Start an agent on a task', [
  'zsw start --task "Fix the failing test" --worktree --wait',
  'git diff | zsw start --agent reviewer --task - --schema findings.json',
])
  .requiredOption('--task <text>', 'what to do; "-" reads it from standard input')
  .option('--slug <name>', 'a short name for lists (default: made from the task)')
  .option('--agent <name|file>', 'the agent file to follow; see `zsw agents`')
  .option('--wait', 'wait for the result, as `zsw wait` does')
  .option('--worktree', 'work in a copy of the repository and leave a patch')
  .addOption(baseOption())
  .option('--conversation', 'stay idle after each answer, until closed')
  .option('--attempts <n>', 'try it several times, each in a worktree; --engine and --model may be lists', wholeNumber)
  .option('--fork <id>', "start from a copy of another agent's conversation")
  .option('--schema <file|json|words>', 'the JSON Schema that the answer must match')
  .addOption(cwdOption())
  .addOption(engineOption())
  .addOption(modelOption())
  .addOption(new Option('--thinking <level>', 'how hard the model reasons').choices(THINKING_LEVELS))
  .addOption(runnerOption())
  .addOption(accessOption())
  .option('--allow-tools <a,b>', 'the only tools that it gets', commaList)
  .option('--deny-tools <a,b>', 'tools that it does not get', commaList)
  .option('--timeout-ms <ms>', 'the time limit of each turn (default: none)', wholeNumber)
  .action(async ({ json, local, wait, attempts, ...options }) => {
    const request = {
      ...options,
      cwd: projectDirectory({ cwd: options.cwd, local }),
      agent: options.agent && nameOrPath(options.agent),
      schema: options.schema && (await readSchema(options.schema)),
      task: await textOrStdin(options.task),
    };
    const started =
      attempts === undefined
        ? [await call('agents.start', request)]
        : await call('agents.attempt', {
            ...request,
            attempts,
            engine: undefined,
            engines: commaList(options.engine ?? ''),
            model: undefined,
            models: commaList(options.model ?? ''),
          });
    if (!wait && !local) return printStarted(started);
    const runs = await waitFor(started.map(({ id }) => id));
    await printResults(runs, local && runs.map(localFields)[0]);
  });
