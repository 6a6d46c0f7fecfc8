import { addAbortListener, once } from 'node:events';
import { constants } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Launch } from '../../../system/node.ts';
import { endProcessGroup } from '../../../system/processes.ts';
import { spawn } from '../../../system/spawn.ts';

/** A background process may hold the pipes open for good, so after the exit they are read only this much longer. */
const DRAIN_MS = 100;

/** Gives the exit code. When `signal` fires, the command and its descendants are ended first. */
export async function runCommand(
  { file, args, env }: Launch,
  cwd: string,
  onData: (bytes: Buffer) => void,
  signal: AbortSignal,
): Promise<number> {
  const child = spawn(file, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  await once(child, 'spawn');
  const pipes = [child.stdout, child.stderr];
  for (const pipe of pipes) pipe.on('data', onData);
  const drained = Promise.withResolvers<unknown>();
  child.once('close', drained.resolve);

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
  // Left flowing, since closing a pipe would kill a server that the agent started, at its next line of log.
  for (const pipe of pipes) pipe.off('data', onData).resume();
  return code ?? 128 + constants.signals[killedBy];
}
