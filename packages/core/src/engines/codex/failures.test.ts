import { expect, test } from 'vitest';
import { classify, failureOf } from './failures.ts';

test.each([
  ['usageLimitExceeded', 'Try again at 5 PM.', 'rate_limited'],
  ['projectSpendLimitExceeded', 'No more this month.', 'rate_limited'],
  ['unauthorized', 'Please sign in again.', 'auth_failed'],
  [{ httpConnectionFailed: { httpStatusCode: null } }, 'Connection refused', 'model_failed'],
  ['modelNotFound', 'No such model.', 'model_not_found'],
  ['contextWindowExceeded', 'Out of room.', 'model_failed'],
])('%j (%s) is %s', (codexErrorInfo, message, code) => {
  expect(classify({ codexErrorInfo, message, additionalDetails: null })).toBe(code);
});

test('an answer that stops at the output limit is called cut off', () => {
  const message = 'Incomplete response returned, reason: max_output_tokens';
  expect(failureOf({ message, codexErrorInfo: 'other' }, 'openai/m', {}).message).toContain('cut off');
});
