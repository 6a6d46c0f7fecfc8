// Node forks its whole process to start a program, which costs more than most git commands do, and blocks the
// thread meanwhile. A shell starts one for a twentieth of that, so a burst of commands shares a few shells.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { Environment } from '../contract/index.ts';
import { sendSignal } from './processes.ts';
import { spawn } from './spawn.ts';

/** The shell's own code for a missing program. A missing directory gives it too. */
export const CANNOT_START = 127;

const IDLE_MS = 500;
/** This much input is written into the command, which takes no further program. */
const MAX_INLINE_BYTES = 1024;
/** These would change how the shell itself behaves. */
const SHELL_SETTING = /^(SHELLOPTS|BASHOPTS|BASH_FUNC_.*)$/;

interface Command {
  /** The program and its arguments. */
  words: string[];
  /** An absolute path. */
  cwd: string;
  env: Environment;
  /** Added to `env`. Commands that differ only in these can share a shell. */
  variables: Environment;
  input: Uint8Array;
  /** For each of the two streams. Past it the program is ended. */
  maxOutputBytes: number;
  signal?: AbortSignal;
}

interface Ending {
  /** Null if it was ended from outside. */
  exitCode: number | null;
  stdout: Buffer;
  stderr: Buffer;
  overflowed: boolean;
}

export function quoted(text: string): string {
  if (text.includes('\0')) throw new TypeError('A program cannot be given an argument that holds a NUL.');
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** Long input comes by descriptor 3. What is left unread of it must not reach the next program. */
function withInput(run: string, input: Uint8Array): string {
  if (input.length === 0) return `${run} </dev/null`;
  if (input.length > MAX_INLINE_BYTES) {
    return `command -p head -c ${input.length} <&3 | { ${run}; set -- $?; command -p cat >/dev/null; exit $1; }`;
  }
  return `printf '${Array.from(input, (byte) => `\\${byte.toString(8)}`).join('')}' | ${run}`;
}

/** Ends by printing the mark on both streams, and before it on the first, the exit code in three digits. */
function scriptOf({ words, cwd, variables, input }: Command, mark: string): string {
  const assignments = Object.entries(variables).map(([name, value = '']) => `${name}=${quoted(value)}`);
  const program = `${[...assignments, ...words.map(quoted)].join(' ')} 3<&-`;
  const run = `if cd -P ${quoted(cwd)}; then ${program}; else (exit ${CANNOT_START}); fi`;
  return `${withInput(run, input)}; printf %03d${mark} $?; printf ${mark} >&2\n`;
}

/** What a stream gives before the mark, or null if it closes first. */
function readToMark(stream: Readable, mark: string, onSize: (bytes: number) => void): Promise<Buffer | null> {
  const { promise, resolve } = Promise.withResolvers<Buffer | null>();
  const chunks: Buffer[] = [];
  let size = 0;
  let tail = Buffer.alloc(0);
  const take = (chunk: Buffer): void => {
    chunks.push(chunk);
    size += chunk.length;
    // A program's own children can still print after the mark, as a failed fetch's upload-pack does.
    const recent = Buffer.concat([tail, chunk]);
    const at = recent.indexOf(mark);
    tail = recent.subarray(-mark.length);
    if (at >= 0) resolve(Buffer.concat(chunks, size - recent.length + at));
    else onSize(size);
  };
  const giveUp = (): void => resolve(null);
  stream.on('data', take).on('close', giveUp);
  return promise.finally(() => stream.off('data', take).off('close', giveUp));
}

interface Shell {
  child: ChildProcessWithoutNullStreams;
  envKey: string;
  retirement?: NodeJS.Timeout;
}

const idle = new Set<Shell>();

function takeShell(env: Environment): Shell {
  const envKey = JSON.stringify(env);
  const waiting = idle.values().find((shell) => shell.envKey === envKey);
  if (waiting) {
    idle.delete(waiting);
    clearTimeout(waiting.retirement);
    return waiting;
  }
  const child = spawn('/bin/sh', [], {
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !SHELL_SETTING.test(name))),
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const shell = { child, envKey };
  // However a shell fails, its streams close, and that is what its caller sees.
  for (const emitter of [child, ...child.stdio]) emitter?.on('error', () => {});
  child.on('exit', () => idle.delete(shell));
  return shell;
}

function giveBack(shell: Shell): void {
  idle.add(shell);
  shell.retirement = setTimeout(() => {
    idle.delete(shell);
    shell.child.stdin.end();
  }, IDLE_MS);
}

/** Runs a short-lived program to its end. */
export async function launch(command: Command): Promise<Ending> {
  const mark = randomUUID();
  const script = scriptOf(command, mark);
  const shell = takeShell(command.env);
  const { child } = shell;
  let overflowed = false;
  const end = (): void => sendSignal(-Number(child.pid), 'SIGTERM');
  const watchSize = (bytes: number): void => {
    overflowed ||= bytes > command.maxOutputBytes;
    if (overflowed) end();
  };
  const listener = command.signal && addAbortListener(command.signal, end);
  child.stdin.write(script);
  if (command.input.length > MAX_INLINE_BYTES) (child.stdio[3] as Writable).write(command.input);
  const [stdout, stderr] = await Promise.all(
    [child.stdout, child.stderr].map((each) => readToMark(each, mark, watchSize)),
  );
  listener?.[Symbol.dispose]();

  if (!stdout || !stderr || overflowed || command.signal?.aborted) {
    return { exitCode: null, stdout: Buffer.alloc(0), stderr: Buffer.alloc(0), overflowed };
  }
  giveBack(shell);
  return { exitCode: Number(stdout.subarray(-3)), stdout: stdout.subarray(0, -3), stderr, overflowed };
}
