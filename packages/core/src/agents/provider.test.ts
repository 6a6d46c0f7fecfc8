import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Provider } from './provider.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('pauses double in a row, whatever short wait is named, and a longer one is kept to', () => {
  const provider = new Provider();
  const pauses = [200, 200, 200, 3_600_000].map((named) => {
    provider.refused(Date.now() + named);
    const pause = provider.resumesAt - Date.now();
    vi.runAllTimers();
    return pause;
  });
  expect(pauses).toEqual([2000, 4000, 8000, 3_600_000]);
});

test('halves at a refusal, grows by rounds, and is slow to try the refused number again', () => {
  const provider = new Provider();
  for (let n = 0; n < 6; n++) void provider.queue.add(() => new Promise(() => {}));
  provider.refused();
  vi.runAllTimers();
  const after = (successes) => {
    for (let n = 0; n < successes; n++) provider.succeeded();
    return provider.queue.concurrency;
  };
  expect([0, 3, 4, 49, 1, 6].map(after)).toEqual([3, 4, 5, 5, 6, 7]);
  vi.advanceTimersByTime(11 * 60_000);
  expect(after(1)).toBe(Infinity);
});
