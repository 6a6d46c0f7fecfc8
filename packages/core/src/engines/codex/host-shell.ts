import type { Guard } from '../../system/guard.ts';
import type { Turn } from '../engine.ts';
import { OUTSIDE_SANDBOX, runGuarded } from '../shell-tool.ts';
import type { ToolPolicy } from '../tool-limits.ts';
import { subjectOf } from '../tool-subject.ts';

const MAX_RESULT_LENGTH = 40_000;

/**
 * zsw runs the agent's commands, as it does pi's. Under a run's rules Codex's own sandbox is slow to build, and lets
 * no command reach the network, even one that the user has approved.
 */
export const HOST_SHELL = {
  type: 'function',
  name: 'zsw_shell',
  description: 'Runs a command in a new bash shell, in the working directory, and gives its output once it has ended.',
  inputSchema: {
    type: 'object',
    properties: {
      command: { type: 'string' },
      timeout: { type: 'number', description: 'Seconds after which to stop it.' },
      outside_sandbox: OUTSIDE_SANDBOX,
    },
    required: ['command'],
  },
};

export const HOST_SHELL_ADVICE = `There is no exec_command here: read files and run commands with ${HOST_SHELL.name}. The file system may be described to you as read-only, but that does not bind it or apply_patch. Work as usual, and you will be told if something is refused.`;

export async function runHostShell(
  callId: string,
  input: unknown,
  policy: ToolPolicy,
  { guard, cwd, signal, emit }: Pick<Turn, 'cwd' | 'signal' | 'emit'> & { guard: Guard },
): Promise<object> {
  const { command, timeout, outside_sandbox: reason } = Object(input);
  let output = '';
  let problem: string | undefined;
  emit({ type: 'tool-start', callId, name: 'bash', subject: subjectOf(input), input });
  try {
    if (typeof command !== 'string') throw new Error('Give the command as a string.');
    const refusal = policy.permits('bash') ? policy.refuseCommand(command) : 'You may not run commands.';
    if (refusal) throw new Error(refusal);
    const { exitCode, timedOut } = await runGuarded(guard, {
      command,
      cwd,
      signal,
      outsideSandbox: typeof reason === 'string' ? reason : undefined,
      timeoutSeconds: Number(timeout) || undefined,
      onOutput(delta) {
        output += delta;
        if (output.length > 2 * MAX_RESULT_LENGTH) output = `…\n${output.slice(-MAX_RESULT_LENGTH)}`;
        emit({ type: 'tool-output', callId, delta });
      },
    });
    if (timedOut) problem = `Command timed out after ${timeout} seconds`;
    else if (exitCode !== 0) problem = `Command exited with code ${exitCode}`;
  } catch (error) {
    problem = (error as Error).message;
  }
  const text = [output.trimEnd(), problem].filter(Boolean).join('\n') || '(no output)';
  emit({ type: 'tool-end', callId, output: text, failed: !!problem });
  return { success: !problem, contentItems: [{ type: 'inputText', text }] };
}
