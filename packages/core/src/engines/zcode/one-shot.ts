import split from 'split2';
import type { TurnOutcome } from '../engine.ts';
import { hearLine } from '../shared/processes/json-line.ts';
import { exitFailure } from '../shared/sandboxed/terminal-output.ts';
import type { Starter } from '../shared/sandboxed/whole-engine.ts';
import { HOW_TO_LOG_IN } from './events.ts';
import type { Job } from './job.ts';

const DIAGNOSTICS_LENGTH = 4000;

/** The sandbox stands in for zcode's approvals, which one-shot mode could only deny. */
export async function runOneShot(
  start: Starter,
  { turn, prompt, denied, launch, needs, events }: Job,
): Promise<TurnOutcome> {
  const args = [
    ...['--cwd', turn.cwd, '--mode', 'yolo', '--output-format', 'stream-json', '--no-color'],
    ...(turn.session ? ['--resume', turn.session] : []),
    `--disallowed-tools=${denied.join()}`,
    `--prompt=${prompt}`,
  ];
  let diagnostics = '';
  // A terminal mixes standard error in with the events.
  const lines = split(/\r?\n/, (line: string) => {
    if (hearLine(line, (event) => events.receive(event))) return;
    const text = events.withoutKeys(line);
    diagnostics = `${diagnostics}\n${text}`.slice(-DIAGNOSTICS_LENGTH);
    turn.emit({ type: 'terminal', text: `${text}\r\n` });
  });
  const exitCode = await start.onTerminal(launch(args), needs, (text) => lines.write(text));
  await new Promise((resolve) => lines.end(resolve));

  const { outcome, text } = events;
  if (outcome && (outcome.failure || exitCode === 0)) return outcome;
  const failure = exitFailure('zcode', exitCode, diagnostics, turn);
  return { text, failure: failure.code === 'auth_failed' ? { ...failure, remedy: HOW_TO_LOG_IN } : failure };
}
