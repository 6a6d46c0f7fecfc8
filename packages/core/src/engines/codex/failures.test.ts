import { expect, test } from 'vitest';
import { classify, resetTime } from './failures.ts';

test.each([
  ['usageLimitExceeded', 'Try again at 5 PM.', 'rate_limited'],
  ['projectSpendLimitExceeded', 'No more this month.', 'rate_limited'],
  ['unauthorized', 'Please sign in again.', 'auth_failed'],
  [{ httpConnectionFailed: { httpStatusCode: null } }, 'Connection refused', 'model_failed'],
  ['contextWindowExceeded', 'Out of room.', 'model_failed'],
])('%j (%s) is %s', (codexErrorInfo, message, code) => {
  expect(classify({ codexErrorInfo, message, additionalDetails: null })).toBe(code);
});

test('a limit resets when the last used-up allowance does', () => {
  const [past, soon, later] = [-60, 3600, 86_400].map((seconds) => Math.floor(Date.now() / 1000) + seconds);
  const used = (usedPercent, resetsAt) => ({ usedPercent, resetsAt });
  expect(resetTime({ primary: used(100, soon), secondary: used(40, later) })).toBe(soon * 1000);
  expect(resetTime({ primary: used(100, soon), secondary: used(100, later) })).toBe(later * 1000);
  expect(resetTime({ primary: used(100, past), secondary: null })).toBeUndefined();
});
