import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Duplex, PassThrough } from 'node:stream';
import type { Environment } from '../../contract/index.ts';
import { nodeLaunch } from '../../system/node.ts';
import { entryPath } from '../../system/paths.ts';
import { sendSignal } from '../../system/processes.ts';
import { type PtyOptions, runInPty } from '../../system/pty.ts';
import { CHANNEL_FD } from './protocol.ts';

export interface WorkerProcess {
  /** May wait for the process to connect. Closes when it has gone. */
  channel: Promise<Duplex>;
  /** Says how it ended. */
  exited: Promise<string>;
  kill(): void;
  resize(columns: number, rows: number): void;
}

/** `onOutput` is given what would explain a crash. */
export type Launcher = (env: Environment, onOutput: (text: string) => void) => Promise<WorkerProcess>;

/** By default V8 lets short-lived garbage take about 100 MB more, and a busy worker is no faster for it. */
const SMALL_YOUNG_HEAP = '--max-semi-space-size=16';

export const launchResident: Launcher = async (workerEnv, onOutput) => {
  const { file, args, env } = nodeLaunch(entryPath('pi-worker'), [], workerEnv);
  // Detached, so that Ctrl-C in the host's terminal is for the host alone to handle.
  const child = spawn(file, [SMALL_YOUNG_HEAP, ...args], {
    env,
    cwd: '/',
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  await once(child, 'spawn');
  child.stderr?.setEncoding('utf8').on('data', onOutput);
  return {
    channel: Promise.resolve(child.stdio[CHANNEL_FD] as Duplex),
    exited: once(child, 'exit').then(([code, signal]) => signal ?? `exit code ${code}`),
    kill: () => child.kill('SIGKILL'),
    resize() {},
  };
};

/** A pty passes no extra pipe, so the channel is a socket in a private folder that exists until the worker has connected. */
export const launchInPty =
  ({ cwd, onOutput: show }: PtyOptions): Launcher =>
  async (env, onOutput) => {
    const folder = await mkdtemp(join(tmpdir(), 'zsw-'));
    const address = join(folder, 'pi');
    const server = createServer();
    const stopListening = () => rm(folder, { recursive: true, force: true }).finally(() => server.close());
    try {
      await once(server.listen(address), 'listening');
      const connected = once(server, 'connection').then(([socket]) => socket as Duplex);
      const pty = await runInPty(nodeLaunch(entryPath('pi-worker'), [address], env), {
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
