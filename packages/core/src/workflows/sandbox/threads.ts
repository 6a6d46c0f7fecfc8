import { Worker } from 'node:worker_threads';
import { entryPath } from '../../system/paths.ts';

/** WebAssembly frames are on the thread's own stack, which must outlast the limit that QuickJS checks. */
const STACK_MEGABYTES = 64;
/** Long enough for the run that has just ended to be stored and reported. */
const SPARE_AFTER_MS = 200;
const SPARE_FOR_MS = 5 * 60_000;

let spare: { worker: Worker; retirement: NodeJS.Timeout } | undefined;

const startThread = (): Worker =>
  new Worker(entryPath('script'), { env: {}, resourceLimits: { stackSizeMb: STACK_MEGABYTES } });

function takeSpare(): Worker | undefined {
  const taken = spare;
  spare = undefined;
  clearTimeout(taken?.retirement);
  return taken?.worker;
}

function startSpare(): void {
  if (spare) return;
  const worker = startThread().on('error', () => spare?.worker === worker && takeSpare());
  worker.unref();
  spare = { worker, retirement: setTimeout(() => takeSpare()?.terminate(), SPARE_FOR_MS).unref() };
}

/** A thread that has run no script. Its first message is the script to run. */
export function takeThread(): Worker {
  const worker = takeSpare() ?? startThread();
  worker.ref();
  return worker;
}

/** Ends a thread. One script is often followed by another, so a new thread starts for that ahead of time. */
export async function endThread(worker: Worker): Promise<void> {
  // A thread that fails while it is being stopped has nobody left to tell.
  await worker.on('error', () => {}).terminate();
  setTimeout(startSpare, SPARE_AFTER_MS).unref();
}
