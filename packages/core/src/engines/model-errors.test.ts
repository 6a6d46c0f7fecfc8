import { expect, test } from 'vitest';
import { classifyModelError, readableError } from './model-errors.ts';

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

test.each([
  ['401 {"type":"error","error":{"type":"authentication_error","message":"Bad key"}}', '401: Bad key'],
  ['429: {"message":"Slow down","code":null}', '429: Slow down'],
  ['{"error":"No such model"}', 'No such model'],
  ['500 {"code":7}', '500 {"code":7}'],
  ['Expected { at line 1', 'Expected { at line 1'],
])('%s reads as %s', (text, readable) => {
  expect(readableError(text)).toBe(readable);
});
