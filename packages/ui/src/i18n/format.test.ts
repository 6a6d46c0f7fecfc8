import { expect, onTestFinished, test, vi } from 'vitest';
import { formatMoment, formatTime } from './format.ts';

test('times follow a change of time zone while the window is open', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const time = Date.UTC(2020, 0, 1, 0, 5, 9);
  vi.stubEnv('TZ', 'UTC');
  expect(formatTime(time)).toBe('00:05:09');
  vi.stubEnv('TZ', 'Asia/Shanghai');
  expect(formatTime(time)).toBe('08:05:09');
});

test('a time that no date can hold is shown as unknown', () => {
  expect(formatMoment(1e20)).toBe('?');
});
