import { addAbortListener } from 'node:events';
import { ZswError } from '../contract/index.ts';

/** Settles as `work` does, or rejects as soon as `signal` fires. The work itself is not stopped. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  const { promise: aborted, reject } = Promise.withResolvers<never>();
  const listener = addAbortListener(signal, () => reject(signal.reason));
  return Promise.race([work, aborted]).finally(() => listener[Symbol.dispose]());
}

/** The reason to abort with when the user stops something that can simply be started again. */
export const stoppedByUser = (): ZswError =>
  new ZswError('interrupted', 'It was stopped.', 'Start it again when ready.');
