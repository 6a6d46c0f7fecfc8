import { expect, test } from 'vitest';
import { classifyModelError } from './model-errors.ts';

test.each([
  ['401 {"error":{"message":"Check your quota page for the key"}}', 'auth_failed'],
  ['OpenAI API error (403): Forbidden', 'auth_failed'],
  ['400 API key not valid. Please pass a valid API key.', 'auth_failed'],
  ['429 Slow down', 'rate_limited'],
  ['403 Monthly usage limit reached', 'rate_limited'],
  ['400 Your credit balance is too low', 'rate_limited'],
  ['400 The message at index 401 has 429 parts', 'model_failed'],
  ['Connection error.', 'model_failed'],
])('%s is %s', (text, code) => {
  expect(classifyModelError(text)).toBe(code);
});
