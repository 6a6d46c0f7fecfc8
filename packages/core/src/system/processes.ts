import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../contract/index.ts';
import { nodeLaunch } from './node.ts';
import { entryPath } from './paths.ts';
import { type LiveProcess, listProcesses } from './process-table.ts';
import { spawn } from './spawn.ts';

/** How long a process has between TERM and KILL. */
export const GRACE_MS = 2000;
/** A process that outlasts KILL belongs to another user or is stuck in the kernel; waiting would not help. */
const GIVE_UP_MS = 4500;
const LONGEST_PAUSE_MS = 100;

const HOST_ID = randomUUID();
let beforeMarking: (() => void) | undefined;

/** The environment for a child, by which it and whatever it starts can be found again. */
export function markedEnv(env: Environment, runId?: string): Environment {
  beforeMarking?.();
  const { ZSW_RUN_MARK: _inherited, ...rest } = env;
  return { ...rest, ZSW_NESTED: '1', ZSW_HOST_MARK: HOST_ID, ...(runId && { ZSW_RUN_MARK: runId }) };
}

export function sendSignal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended by itself, or is not ours to end.
  }
}

export const identityOf = ({ pid, startedAt }: LiveProcess): string => `${pid} ${startedAt}`;

async function findTrees(isRoot: (candidate: LiveProcess) => boolean): Promise<Set<LiveProcess>> {
  const processes = await listProcesses();
  const children = Map.groupBy(processes, ({ parent }) => parent);
  const found = new Set(processes.filter(isRoot));
  for (const { pid } of found) for (const child of children.get(pid) ?? []) found.add(child);
  return found;
}

async function endTrees(isRoot: (candidate: LiveProcess) => boolean): Promise<void> {
  const start = performance.now();
  // Remembered, because a descendant without a mark is nobody's once its parent has gone.
  const asked = new Set<string>();
  for (let pause = 5; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const alive = await findTrees((candidate) => isRoot(candidate) || asked.has(identityOf(candidate)));
    if (alive.size === 0) return;
    const elapsed = performance.now() - start;
    for (const target of alive) {
      if (elapsed >= GRACE_MS) sendSignal(target.pid, 'SIGKILL');
      else if (!asked.has(identityOf(target))) sendSignal(target.pid, 'SIGTERM');
      asked.add(identityOf(target));
    }
    if (elapsed >= GIVE_UP_MS) return;
    await sleep(pause);
  }
}

const endMarked = (mark: string): Promise<void> => endTrees(({ environment }) => environment.includes(mark));

/** Ends the processes marked with a run, by this host or an earlier one, and their descendants. */
export const endRunProcesses = (runId: string): Promise<void> => endMarked(`ZSW_RUN_MARK=${runId}`);

/** An agent's commands have a mark of their own, since what they leave running may outlast the engine's turn. */
export const commandMark = (runId: string): string => `commands-${runId}`;

export const hasRunProcesses = async (runId: string): Promise<boolean> => (await markedProcesses(runId)).length > 0;

/** The processes that {@link endRunProcesses} would end. */
export const markedProcesses = async (runId: string): Promise<LiveProcess[]> => [
  ...(await findTrees(({ environment }) => environment.includes(`ZSW_RUN_MARK=${runId}`))),
];

export const endHostProcesses = (hostId: string): Promise<void> => endMarked(`ZSW_HOST_MARK=${hostId}`);

/** Ends a child that was spawned `detached`, the rest of its process group, and their descendants. */
export const endProcessGroup = (leader: number): Promise<void> => endTrees(({ group }) => group === leader);

/** Only a shell that waits for its input to close, until this process is gone. Gives a function that dismisses it. */
function startWatchdog(): () => Promise<void> {
  const { file, args, env } = nodeLaunch(entryPath('reaper'), [HOST_ID], {});
  const watchdog = spawn('/bin/sh', ['-c', 'read _ || exec "$@"', 'zsw-reaper', file, ...args], {
    env,
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const exited = once(watchdog, 'exit');
  watchdog.unref();
  (watchdog.stdin as Socket).unref();
  return async () => {
    watchdog.ref();
    watchdog.kill();
    await exited;
  };
}

/** Sees to it that no marked process outlives this one, even if it is killed. */
export function startReaper(): { stop(): Promise<void> } {
  let dismissWatchdog: (() => Promise<void>) | undefined;
  // Not at once: a fork stalls every thread of the app, which is busy starting.
  beforeMarking = () => {
    dismissWatchdog ??= startWatchdog();
  };
  return {
    async stop() {
      beforeMarking = undefined;
      await endHostProcesses(HOST_ID);
      await dismissWatchdog?.();
    },
  };
}
