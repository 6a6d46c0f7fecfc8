import { randomUUID } from 'node:crypto';
import { ZswError } from '../../contract/index.ts';
import { writeInto } from '../run-folder/index.ts';
import { execute } from '../steps/execute.ts';
import type { StepOf } from '../steps/step.ts';
import type { Workplace } from '../steps/workplace.ts';

const HOOK_TIMEOUT_MS = 10 * 60_000;
const MAX_CONTEXT_LENGTH = 100_000;
/** Linux takes no variable of more than 128 KiB. */
const MAX_VALUE_LENGTH = 32_000;
const QUOTED_LENGTH = 2000;
/** What an agent that mends a failure is shown of it. */
const SHOWN_LENGTH = 20_000;

function variablesOf({ type, written, phase = '', values }: StepOf<'hook' | 'check'>, { store, run }: Workplace) {
  if (values.some(({ length }) => length > MAX_VALUE_LENGTH)) {
    const message = `A value in the ${type} \`${written}\` is longer than ${MAX_VALUE_LENGTH} characters.`;
    throw new ZswError(`${type}_failed`, message, 'Pass it the path of a file instead.');
  }
  return {
    ...Object.fromEntries(values.map((value, index) => [`ZSW_VALUE_${index}`, value])),
    ZSW_PACKAGE_DIR: store.paths.packageCopy(run.id),
    ZSW_RUN_DIR: run.package?.runFolder ?? '',
    ZSW_PHASE: phase,
    ZSW_NODE: process.execPath,
  };
}

const tailOf = (output: string): string => (output.trim() ? `\n${output.trim().slice(-QUOTED_LENGTH)}\n` : '');

/** Gives what the hook wrote to its standard output. */
export async function runHook(step: StepOf<'hook'>, place: Workplace, timeoutMs = HOOK_TIMEOUT_MS): Promise<string> {
  const { event, written, status = '' } = step;
  // A terminal has one stream, so the output is held back until the end, and comes after a mark.
  const mark = randomUUID();
  const command = `context=$(\n${step.command}\n); code=$?; printf '${mark}%s' "$context"; exit $code`;
  const variables = { ...variablesOf(step, place), ZSW_HOOK: event, ZSW_STATUS: status };
  const order = { command, shown: written, timeoutMs, variables, hidden: mark };
  const { exitCode, output, truncated } = await execute(order, place);
  if (exitCode !== 0) {
    const message = `The ${event} hook \`${written}\` exited with ${exitCode}.${tailOf(output.replace(mark, ''))}`;
    throw new ZswError('hook_failed', message, `Remove the cause, then: zsw resume --id ${place.run.id}`);
  }
  const context = output.split(mark)[1]?.trim() ?? '';
  if (!truncated && context.length <= MAX_CONTEXT_LENGTH) return context;
  const message = `The ${event} hook \`${written}\` printed over ${MAX_CONTEXT_LENGTH} characters.`;
  throw new ZswError('limit_exceeded', message, 'Have it write to a file in $ZSW_RUN_DIR/cache, and print the path.');
}

/** Gives null for a pass, or the output for an agent to mend. With no retry left it fails, so a resume checks again. */
export async function runCheck(step: StepOf<'check'>, place: Workplace): Promise<string | null> {
  const { command, written, phase, timeoutMs, evidence, isLast } = step;
  const { exitCode, output } = await execute(
    { command, shown: written, timeoutMs, variables: variablesOf(step, place) },
    place,
  );
  const account = (text: string): string => `$ ${written}\n${text.trimEnd()}\n(exit code ${exitCode})\n`;
  const file = writeInto(place.run.package?.runFolder as string, `evidence/${evidence}`, account(output));
  if (exitCode === 0) return null;
  if (!isLast) return account(output.slice(-SHOWN_LENGTH));
  const message = `The check of "${phase}", \`${written}\`, exited with ${exitCode}.${tailOf(output)}`;
  throw new ZswError('check_failed', message, `See ${file}. Mend the files, then: zsw resume --id ${place.run.id}`);
}
