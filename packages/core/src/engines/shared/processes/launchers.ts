import type { StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { Duplex, PassThrough, type Readable, type Writable } from 'node:stream';
import type { Environment } from '../../../contract/index.ts';
import { listenOnce } from '../../../system/listen-once.ts';
import type { Launch } from '../../../system/node.ts';
import { type PtyOptions, runInPty } from '../../../system/pty.ts';
import { spawn } from '../../../system/spawn.ts';

/** A started process, on pipes or on a pty. */
export interface Child {
  /** The leader of its process group. Null for a process that is another's to end. */
  pid: number | null;
  /** May wait for the process to connect. */
  channel: Promise<Duplex>;
  /** Says how it ended. */
  exited: Promise<string>;
  resize?(columns: number, rows: number): void;
}

/** `onOutput` is given what would explain a crash. */
export type Launcher = (env: Environment, onOutput: (text: string) => void) => Promise<Child>;

/** Node destroys a child's input as it exits. Joined directly, its last unread output would be lost with it. */
function joinStreams(input: Writable, output: Readable): Duplex {
  const writable = new PassThrough();
  writable.pipe(input).on('error', () => {});
  return Duplex.from({ readable: output, writable });
}

/** The channel is the standard input and output, or else descriptor 3. */
export const launchOnPipes =
  ({ file, args }: Omit<Launch, 'env'>, cwd: string, over: 'stdio' | 'extra pipe' = 'stdio'): Launcher =>
  async (env, onOutput) => {
    const stdio: StdioOptions = over === 'stdio' ? 'pipe' : ['ignore', 'ignore', 'pipe', 'pipe'];
    // Detached, so that Ctrl-C in the host's terminal is for the host alone to handle.
    const child = spawn(file, args, { cwd, env, detached: true, stdio });
    await once(child, 'spawn');
    const [input, output, errors, extra] = child.stdio;
    errors?.setEncoding('utf8').on('data', onOutput);
    return {
      pid: Number(child.pid),
      channel: Promise.resolve(input && output ? joinStreams(input, output) : (extra as Duplex)),
      exited: once(child, 'exit').then(([code, signal]) => signal ?? `exit code ${code}`),
    };
  };

export const launchInPty =
  (launchFor: (address: string, env: Environment) => Launch, { cwd, onOutput: show }: PtyOptions): Launcher =>
  async (env, onOutput) => {
    const gone = Promise.withResolvers<unknown>();
    const { address, channel } = await listenOnce(gone.promise);
    try {
      const { pid, exitCode, resize } = await runInPty(launchFor(address, env), {
        cwd,
        onOutput(text) {
          show(text);
          onOutput(text);
        },
      });
      gone.resolve(exitCode);
      return { pid, channel, exited: exitCode.then((code) => `exit code ${code}`), resize };
    } catch (error) {
      gone.resolve(null);
      await channel;
      throw error;
    }
  };
