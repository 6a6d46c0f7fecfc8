import { addAbortListener, once } from 'node:events';
import { closeSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CommandLaunch } from '../../../system/guard.ts';
import { openPipe } from '../../../system/pipe.ts';
import { endProcessGroup } from '../../../system/processes.ts';
import { SYSTEM_PATH } from '../../../system/search-path.ts';
import { spawn } from '../../../system/spawn.ts';

/** A background process may hold the pipes open for good, so after the exit they are read only this much longer. */
const DRAIN_MS = 100;
/** At least 32 MB go to the file. The rest is dropped, since closing the pipe would kill a server at its next line. */
const KEEP_OUTPUT = '(ulimit -c 0; ulimit -f 65536; exec cat >>"$0"); exec cat >/dev/null';

interface Ending {
  exitCode: number;
  /** Something that it started is still running, and prints to the launch's `backgroundLog`. */
  leftRunning: boolean;
}

/** By a process of its own, so that the server does not depend on this one, which may end with the turn. */
function keepOutput(pipe: Readable, { env, backgroundLog }: CommandLaunch): void {
  const { ZSW_HOST_MARK = '', ZSW_RUN_MARK = '' } = env;
  const options = { env: { PATH: SYSTEM_PATH, ZSW_HOST_MARK, ZSW_RUN_MARK }, cwd: '/', detached: true };
  spawn('/bin/sh', ['-c', KEEP_OUTPUT, backgroundLog], { ...options, stdio: [pipe, 'ignore', 'ignore'] })
    .on('error', () => {})
    .unref();
  pipe.destroy();
}

/** When `signal` fires, the command and its descendants are ended first. */
export async function runCommand(
  launch: CommandLaunch,
  cwd: string,
  onData: (bytes: Buffer) => void,
  signal: AbortSignal,
): Promise<Ending> {
  // macOS opens /dev/stdout whatever it is, and does not tell Node when a named pipe ends.
  const ends = process.platform === 'linux' ? await openPipe() : null;
  const output = ends?.write ?? 'pipe';
  const child = spawn(launch.file, launch.args, {
    cwd,
    env: launch.env,
    detached: true,
    stdio: ['ignore', output, output],
  });
  if (ends) closeSync(ends.write);
  const pipes = ends
    ? [new Socket({ fd: ends.read, writable: false })]
    : [child.stdout, child.stderr].filter((pipe) => pipe !== null);
  for (const pipe of pipes) pipe.on('data', onData);
  const drained = Promise.withResolvers<unknown>();
  void Promise.allSettled(pipes.map((pipe) => finished(pipe, { writable: false }))).then(drained.resolve);
  await once(child, 'spawn');

  let ending: Promise<void> | undefined;
  const listener = addAbortListener(signal, () => {
    ending = endProcessGroup(Number(child.pid));
  });
  const [code, killedBy] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  listener[Symbol.dispose]();

  // Timers run before reads, so on a busy thread one more turn lets through what is already in the pipes.
  const timer = setTimeout(() => drained.resolve(nextTurn()), DRAIN_MS);
  await Promise.all([drained.promise, ending]);
  clearTimeout(timer);
  const open = pipes.filter((pipe) => pipe.readable);
  for (const pipe of open) keepOutput(pipe.off('data', onData), launch);
  return { exitCode: code ?? 128 + constants.signals[killedBy], leftRunning: open.length > 0 };
}
