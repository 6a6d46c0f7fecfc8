import { expect, test } from 'vitest';
import { failureOf, reasonNotToRetry } from './failures.ts';

const turn = { model: 'anthropic/m', maxTurns: 3 };
const ended = (fields, kind = '') => failureOf({ type: 'result', is_error: false, errors: [], ...fields }, kind, turn);

test.each([
  ['account_on_hold', 'auth_failed', 'hold'],
  ['verification_required', 'auth_failed', 'verification'],
  ['cloud_credential_error', 'auth_failed', 'cloud'],
  ['billing_error', 'rate_limited', 'limit'],
  ['model_not_found', 'model_not_found', 'name'],
  ['overloaded', 'model_failed', 'try again'],
])('a call that fails with %s is %s', (kind, code, advice) => {
  const failure = { code, remedy: expect.stringContaining(advice) };
  expect(ended({ is_error: true, terminal_reason: 'api_error', result: 'No.' }, kind)).toMatchObject(failure);
  const atTry = (attempt) => reasonNotToRetry({ attempt, error: kind, error_status: null }, turn.model);
  expect([atTry(1), atTry(2)]).toMatchObject([null, code === 'auth_failed' ? failure : null]);
});

test.each([
  [{ terminal_reason: 'completed' }, undefined],
  [{ terminal_reason: 'stop_hook_prevented' }, undefined],
  [{ terminal_reason: 'hook_stopped' }, 'engine_failed'],
  [{ terminal_reason: 'tool_deferred' }, 'engine_failed'],
  [{ is_error: true, startup_failure_reason: 'org_signin_ended' }, 'auth_failed'],
  [{ is_error: true, startup_failure_reason: 'proxy_invalid', errors: ['429'] }, 'engine_failed'],
])('a result with %j is %s', (fields, code) => {
  expect(ended(fields)?.code).toBe(code);
});
