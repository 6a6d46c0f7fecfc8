import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Duplex, PassThrough } from 'node:stream';
import type { Environment } from '../contract/index.ts';
import type { Launch } from '../system/node.ts';
import { sendSignal } from '../system/processes.ts';
import { type PtyOptions, runInPty } from '../system/pty.ts';

/** An engine's process, on pipes or on a pty. */
export interface Child {
  /** May wait for the process to connect. Closes when it has gone. */
  channel: Promise<Duplex>;
  /** Says how it ended. */
  exited: Promise<string>;
  kill(): void;
  resize(columns: number, rows: number): void;
}

/** `onOutput` is given what would explain a crash. */
export type Launcher = (env: Environment, onOutput: (text: string) => void) => Promise<Child>;

/** Takes a process that has just been spawned, with a pipe for its standard error. */
export async function onPipes(
  child: ChildProcess,
  channel: () => Duplex,
  onOutput: (text: string) => void,
): Promise<Child> {
  await once(child, 'spawn');
  child.stderr?.setEncoding('utf8').on('data', onOutput);
  return {
    channel: Promise.resolve(channel()),
    exited: once(child, 'exit').then(([code, signal]) => signal ?? `exit code ${code}`),
    kill: () => child.kill('SIGKILL'),
    resize() {},
  };
}

/** A pty passes no extra pipe, so the channel is a socket in a private folder that exists until the child has connected. */
export const launchInPty =
  (launchFor: (address: string, env: Environment) => Launch, { cwd, onOutput: show }: PtyOptions): Launcher =>
  async (env, onOutput) => {
    const folder = await mkdtemp(join(tmpdir(), 'zsw-'));
    const address = join(folder, 'channel');
    const server = createServer();
    const stopListening = () => rm(folder, { recursive: true, force: true }).finally(() => server.close());
    try {
      await once(server.listen(address), 'listening');
      const connected = once(server, 'connection').then(([socket]) => socket as Duplex);
      const pty = await runInPty(launchFor(address, env), {
        cwd,
        onOutput(text) {
          show(text);
          onOutput(text);
        },
      });
      return {
        channel: Promise.race([connected, pty.exitCode.then(() => new PassThrough().destroy())]).finally(stopListening),
        exited: pty.exitCode.then((code) => `exit code ${code}`),
        kill: () => sendSignal(-pty.pid, 'SIGKILL'),
        resize: pty.resize,
      };
    } catch (error) {
      await stopListening();
      throw error;
    }
  };
