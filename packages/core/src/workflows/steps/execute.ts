import { type CommandResult, runCommand } from '../../access/index.ts';
import { type Environment, ZswError } from '../../contract/index.ts';
import { markedEnv } from '../../system/processes.ts';
import type { Workplace } from './workplace.ts';

interface Order {
  command: string;
  timeoutMs?: number;
  /** The command as its author wrote it. */
  shown?: string;
  /** A mark in the output that is not for the user. */
  hidden?: string;
  variables?: Environment;
}

/** Runs a shell command in the run's directory, under the run's access. */
export async function execute(order: Order, place: Workplace): Promise<Omit<CommandResult, 'note'>> {
  const { command, timeoutMs, shown = command, hidden = '', variables } = order;
  const { guards, run, cwd, env, log } = place;
  const deadline = timeoutMs ? [AbortSignal.timeout(timeoutMs)] : [];
  const item = log.begin({ type: 'tool', name: 'exec', subject: shown, input: '', text: '', state: 'running' });
  try {
    const { note: _, ...result } = await runCommand(guards, {
      runId: run.id,
      cwd,
      command,
      access: run.access,
      env: markedEnv({ ...env, ...variables }, run.id),
      signal: AbortSignal.any([place.signal, ...deadline]),
      onOutput: (text) => log.terminal(text.replace(hidden, '')),
    });
    log.finish(item, { text: result.output.replace(hidden, ''), state: result.exitCode === 0 ? 'done' : 'failed' });
    return result;
  } catch (error) {
    log.finish(item, { state: 'failed' });
    if (!deadline[0]?.aborted) throw error;
    throw new ZswError('timed_out', `This command took over ${timeoutMs} ms: ${shown}.`, 'Give it a longer timeoutMs.');
  }
}
