import type { Gate } from './gate.ts';

/** Calls `expire` once the run has had its time, not counting time held at the gate. Gives a way to call it off. */
export function watchDeadline(ms: number, gate: Gate, expire: () => void): () => void {
  let left = ms;
  let since = performance.now();
  let timer: NodeJS.Timeout | undefined = setTimeout(expire, left);
  gate.on('held', () => {
    if (timer) left -= performance.now() - since;
    clearTimeout(timer);
    timer = undefined;
  });
  gate.on('opened', () => {
    if (timer) return;
    since = performance.now();
    timer = setTimeout(expire, Math.max(1, left));
  });
  return () => clearTimeout(timer);
}
