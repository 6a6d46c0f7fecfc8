import { stripVTControlCharacters } from 'node:util';
import { ZswError } from '../contract/index.ts';
import { unlessAborted } from '../system/abort.ts';
import { endProcessGroup } from '../system/processes.ts';
import { runInPty } from '../system/pty.ts';
import type { Guards } from './guards.ts';
import { redactorFor } from './keys.ts';
import type { GuardedRun, RunGuard } from './run-guard.ts';

const MAX_OUTPUT_LENGTH = 1_000_000;
/** Each follows a yes from the user. */
const MAX_TRIES = 10;
/** How much of the output may say how the sandbox got in the way. */
const EXPLAINED_LENGTH = 8000;

interface GuardedCommand extends Omit<GuardedRun, 'single'> {
  command: string;
  /** It may run again, once the user has allowed a write that it failed on. */
  isRepeatable?: boolean;
  /** The terminal's own text, colours included. */
  onOutput?(text: string): void;
}

export interface CommandResult {
  /** A signal gives 128 plus its number. */
  exitCode: number;
  /** Standard output and error as plain text. Of a longer output, the last million characters. */
  output: string;
  truncated: boolean;
  /** Says how the sandbox got in the command's way, if it did. */
  note: string | null;
}

/**
 * Runs a shell command on a terminal, under a guard of its own, and takes the user's keys out of what it prints.
 * Throws `access_denied` if the user says no.
 * On abort it rejects with the signal's reason, once the command's processes are gone.
 */
export async function runCommand(guards: Guards, guarded: GuardedCommand): Promise<CommandResult> {
  const guard = guards.open({ ...guarded, single: guarded.isRepeatable ? 'repeatable' : 'once' });
  try {
    for (let tries = 1; ; tries++) {
      const { isMended, ...result } = await runUnder(guard, guarded);
      if (!isMended || !guarded.isRepeatable || tries === MAX_TRIES) return result;
    }
  } finally {
    await guard.close();
  }
}

async function runUnder(
  guard: RunGuard,
  { command, cwd, env, signal, onOutput }: GuardedCommand,
): Promise<CommandResult & { isMended: boolean }> {
  const launch = await guard.prepareCommand(command);
  signal.throwIfAborted();
  if ('refused' in launch) {
    const remedy = 'Allow it when asked, or install bubblewrap and socat so that it runs in the sandbox.';
    throw new ZswError('access_denied', `This command was not allowed to run: ${command}`, remedy);
  }

  let tail = '';
  const collect = (text: string) => {
    // Trimmed now and then, not for every chunk.
    tail = (tail.length > 2 * MAX_OUTPUT_LENGTH ? tail.slice(-MAX_OUTPUT_LENGTH) : tail) + text;
    if (text) onOutput?.(text);
  };
  const redactor = redactorFor(env, cwd);
  const pty = await runInPty(launch, { cwd, onOutput: (text) => collect(redactor.piece(text)) });
  const exitCode = await unlessAborted(pty.exitCode, signal).finally(() => endProcessGroup(pty.pid));
  collect(redactor.rest());
  // Once more, since colours may have split a key, as grep's do.
  const plain = redactor.text(stripVTControlCharacters(tail.slice(-MAX_OUTPUT_LENGTH)));
  const output = plain.replaceAll('\r\n', '\n').toWellFormed();
  const explanation = await guard.explainCommand(launch.commandId, exitCode, output.slice(-EXPLAINED_LENGTH));
  const note = explanation?.note ?? null;
  if (note) onOutput?.(`${note}\r\n`);
  return { exitCode, output, truncated: tail.length > MAX_OUTPUT_LENGTH, note, isMended: !!explanation?.isMended };
}
