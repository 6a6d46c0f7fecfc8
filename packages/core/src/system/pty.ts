import { randomUUID } from 'node:crypto';
import type { Launch } from './node.ts';

export interface PtyOptions {
  cwd: string;
  /** Standard output and error together, with lines ending in CRLF. */
  onOutput(text: string): void;
  /** For a program that the user types to. Any other gets no input. */
  interactive?: { columns: number; rows: number };
}

export interface PtyProcess {
  /** The leader of the program's process group. */
  pid: number;
  /** Settles after the last output. A signal gives 128 plus its number, a missing program 127. */
  exitCode: Promise<number>;
  resize(columns: number, rows: number): void;
  write(keys: string): void;
}

const CODE_DIGITS = 3;

/**
 * node-pty drops unread output soon after its child exits. So the child is a shell that outlives the program:
 * it prints a marker and the exit code, and waits to be killed once they have been read.
 */
const wrapper = (input: string): string =>
  `trap : INT TERM; "$@" ${input}; printf '\\033%s%0${CODE_DIGITS}d' "$0" $?; read _`;

/** Runs a program on a terminal of its own. To stop it, mark its environment and end the run's processes. */
export async function runInPty(
  { file, args, env }: Launch,
  { cwd, onOutput, interactive }: PtyOptions,
): Promise<PtyProcess> {
  const { spawn } = await import('node-pty');
  const nonce = `zsw-${randomUUID()}`;
  const marker = `\x1b${nonce}`;
  const pty = spawn('/bin/sh', ['-c', wrapper(interactive ? '' : '</dev/null'), nonce, file, ...args], {
    name: 'xterm-256color',
    cols: interactive?.columns ?? 100,
    rows: interactive?.rows ?? 30,
    cwd,
    env,
  });
  const { promise: exitCode, resolve } = Promise.withResolvers<number>();
  let reportedCode: number | undefined;
  let held = '';

  pty.onData((data) => {
    if (reportedCode !== undefined) return;
    const text = held + data;
    const end = markerStart(text, marker);
    held = text.slice(end);
    if (end > 0) onOutput(text.slice(0, end));
    if (held.length < marker.length + CODE_DIGITS) return;
    reportedCode = Number(held.slice(marker.length, marker.length + CODE_DIGITS));
    pty.kill('SIGKILL');
  });
  pty.onExit((exit) => resolve(reportedCode ?? (exit.signal ? 128 + exit.signal : exit.exitCode)));

  function resize(columns: number, rows: number): void {
    try {
      pty.resize(columns, rows);
    } catch {
      // The terminal closes a moment before the exit is reported.
    }
  }
  return { pid: pty.pid, exitCode, resize, write: (keys) => pty.write(keys) };
}

/** Where the marker begins, or may begin if more text follows. Otherwise the length of the text. */
function markerStart(text: string, marker: string): number {
  const whole = text.indexOf(marker);
  if (whole >= 0) return whole;
  const lastEscape = text.lastIndexOf('\x1b');
  return lastEscape >= 0 && marker.startsWith(text.slice(lastEscape)) ? lastEscape : text.length;
}
