import { resolve } from 'node:path';
import { inFolder } from '../../../system/command-line.ts';
import type { Guard } from '../../../system/guard.ts';
import { runCommand } from './run-command.ts';

const OUTPUT_TAIL_LENGTH = 4000;
/** An engine may save all of a command's output to a temporary file, so an endless one would fill the disk. */
const MAX_OUTPUT_MB = 32;
const FLOODED = `The command was stopped after ${MAX_OUTPUT_MB} MB of output. Filter its output, or send it to a file.`;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
export const DEFAULT_TIMEOUT_SECONDS = 600;
/** As much as Claude Code's own shell tool shows the model. */
export const MAX_REPORT_LENGTH = 30_000;

/** The schema of the shell tool's `outside_sandbox` parameter. */
export const OUTSIDE_SANDBOX = {
  type: 'string',
  description:
    'Leave this out, unless the sandbox has blocked a command that the task needs. Then say why it must run outside the sandbox; the user will be asked.',
};

/** Part of every engine's description of the shell tool. */
export const BACKGROUND = 'What you start with & keeps running for later commands.';

export const WORKDIR = { type: 'string', description: 'A folder to `cd` to first, if not the working directory.' };

/** Makes a `workdir` part of the command, where a user who is asked to approve it sees the folder. */
export function inWorkdir(command: unknown, workdir: unknown, cwd: string): unknown {
  const folder = typeof workdir === 'string' && !workdir.includes('\0') ? resolve(cwd, workdir) : cwd;
  return folder === cwd || typeof command !== 'string' ? command : inFolder(folder, command);
}

interface ShellCall {
  command: string;
  cwd: string;
  outsideSandbox: string | undefined;
  timeoutSeconds: number | undefined;
  signal: AbortSignal | undefined;
  onOutput(text: string, bytes: Buffer): void;
}

/** Runs what the guard makes of a command. What it throws is addressed to the model; a stop throws `aborted`. */
export async function runGuarded(guard: Guard, call: ShellCall): Promise<{ exitCode: number; timedOut: boolean }> {
  const { signal } = call;
  const launch = await guard.prepareCommand(call.command, call.outsideSandbox?.trim() || undefined);
  if ('refused' in launch) throw new Error(launch.refused);
  const timeoutMs = Math.min(Math.ceil((call.timeoutSeconds ?? 0) * 1000), LONGEST_TIMEOUT_MS);
  const timer = timeoutMs > 0 ? AbortSignal.timeout(timeoutMs) : undefined;
  const flood = new AbortController();
  const decoder = new TextDecoder();
  let tail = '';
  let written = 0;
  const show = (bytes: Buffer): void => {
    const text = decoder.decode(bytes, { stream: true });
    tail = (tail + text).slice(-OUTPUT_TAIL_LENGTH);
    call.onOutput(text, bytes);
  };
  const take = (bytes: Buffer): void => {
    written += bytes.length;
    if (written > MAX_OUTPUT_MB * 2 ** 20) flood.abort();
    else show(bytes);
  };

  const stop = AbortSignal.any([signal, timer, flood.signal].filter((source) => source !== undefined));
  const { exitCode, leftRunning } = await runCommand(launch, call.cwd, take, stop);
  const timedOut = timer?.aborted ?? false;
  if (signal?.aborted) throw new Error('aborted');
  const note = await guard.finishCommand(launch.commandId, exitCode, tail);
  if (note) show(Buffer.from(`\n${note}\n`));
  if (leftRunning)
    show(Buffer.from(`\nStill running in the background. Its output goes to ${launch.backgroundLog}.\n`));
  if (flood.signal.aborted) throw new Error(FLOODED);
  return { exitCode, timedOut };
}

/** A call of a shell tool. The first three are as the model wrote them. */
interface ShellRequest extends Pick<ShellCall, 'cwd' | 'signal'> {
  command: unknown;
  outsideSandbox: unknown;
  timeoutSeconds: unknown;
  onOutput(delta: string): void;
}

/** Runs a command for an engine that leaves it to zsw to tell the model what came of it. Never rejects. */
export async function runAndReport(guard: Guard, request: ShellRequest): Promise<{ text: string; failed: boolean }> {
  const { command, cwd, signal } = request;
  if (typeof command !== 'string') return { text: 'Give the command as a string.', failed: true };
  const outsideSandbox = typeof request.outsideSandbox === 'string' ? request.outsideSandbox : undefined;
  const timeoutSeconds = Number(request.timeoutSeconds) > 0 ? Number(request.timeoutSeconds) : DEFAULT_TIMEOUT_SECONDS;
  let output = '';
  let wasCut = false;
  const onOutput = (delta: string): void => {
    wasCut ||= output.length + delta.length > MAX_REPORT_LENGTH;
    output = (output + delta).slice(-MAX_REPORT_LENGTH);
    request.onOutput(delta);
  };
  const problem = await runGuarded(guard, { command, cwd, outsideSandbox, timeoutSeconds, signal, onOutput }).then(
    ({ exitCode, timedOut }) => {
      if (timedOut) return `Command timed out after ${timeoutSeconds} seconds`;
      return exitCode === 0 ? '' : `Command exited with code ${exitCode}`;
    },
    (error: Error) => error.message,
  );
  const parts = [wasCut && '[Earlier output is left out.]', output.toWellFormed().trimEnd(), problem];
  return { text: parts.filter(Boolean).join('\n') || '(no output)', failed: problem !== '' };
}
