import { Worker } from 'node:worker_threads';
import { CPU_LIMIT_MS } from '../bridge.ts';

/** What the process is ended with. Unlike TERM and INT, a module has no reason to handle it. */
export const LOOP_SIGNAL = 'SIGXCPU';

const BEAT_MS = 500;

/** Its source runs on a second thread, so it can use nothing else in this file. */
function watch(beats: Int32Array, everyMs: number, limitMs: number, signal: string): void {
  let lastBeat = -1;
  let since = process.cpuUsage();
  setInterval(() => {
    if (Atomics.load(beats, 0) !== lastBeat) [lastBeat, since] = [Atomics.load(beats, 0), process.cpuUsage()];
    const { user, system } = process.cpuUsage(since);
    if ((user + system) / 1000 > limitMs) process.kill(process.pid, signal);
  }, everyMs);
}

/** Ends this process if it computes without a break. Blocking on a command, as `execSync` does, takes no processor time. */
export function guardAgainstEndlessLoops(): void {
  const beats = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  setInterval(() => Atomics.add(beats, 0, 1), BEAT_MS).unref();
  const source = `(${watch})(...process.getBuiltinModule('node:worker_threads').workerData)`;
  new Worker(source, { eval: true, workerData: [beats, BEAT_MS, CPU_LIMIT_MS, LOOP_SIGNAL] }).unref();
}
