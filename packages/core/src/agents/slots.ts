import type PQueue from 'p-queue';

export type Release = () => void;

export const hasRoom = (queue: PQueue): boolean => !queue.isPaused && queue.pending < queue.concurrency;

/** `signal` only withdraws from the queue. A slot once taken stays taken until the agent's processes are gone. */
export function takeSlot(queue: PQueue, signal: AbortSignal, priority = 0): Promise<Release> {
  signal.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<Release>();
  const withdrawal = new AbortController();
  const withdraw = (): void => withdrawal.abort(signal.reason);
  const occupy = (): Promise<void> => {
    signal.removeEventListener('abort', withdraw);
    return new Promise((release) => resolve(release));
  };
  signal.addEventListener('abort', withdraw);
  queue.add(occupy, { signal: withdrawal.signal, priority }).catch(reject);
  return promise;
}
