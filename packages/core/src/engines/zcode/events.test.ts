import { expect, test } from 'vitest';
import { SessionEvents } from './events.ts';

function follow(...heard) {
  const events = [];
  const reader = new SessionEvents({ emit: (event) => events.push(event), model: 'mock/m1', env: {} }, []);
  for (const [type, payload] of heard) reader.receive({ type, sessionId: 's', payload });
  return { outcome: reader.outcome, of: (wanted) => events.filter(({ type }) => type === wanted) };
}

const started = ['turn.started'];
const usage = { inputTokens: 10, cacheReadTokens: 4, outputTokens: 2 };
const called = ['session.updated', { stopReason: 'stop', usage }];
const completed = ['turn.completed', { resultType: 'success', usage }];
const failed = ['turn.failed', { error: { message: 'No', attribution: { statusCode: 401 } } }];

test.each([
  ['fails', [called, failed]],
  ['completes', [called, completed]],
  ['gives only a total', [completed]],
])('a turn that %s has its tokens counted once', (_how, rest) => {
  expect(follow(started, ...rest).of('usage')).toMatchObject([{ usage: { inputTokens: 6, totalTokens: 12 } }]);
});

test('a retry is reported, and so is a call that was denied', () => {
  const { of } = follow(
    started,
    ['session.updated', { type: 'model_retry_scheduled', statusCode: 429, message: 'Busy', delayMs: 500 }],
    ['tool.updated', { kind: 'scheduled', toolCallId: 'c', toolName: 'Write' }],
    ['permission.resolved', { toolCallId: 'c', decision: 'deny', reason: 'Not here' }],
    ['tool.updated', { kind: 'error', toolCallId: 'c' }],
  );
  expect(of('retry')).toMatchObject([{ reason: '429 Busy', delayMs: 500, rateLimited: true }]);
  expect(of('tool-end')).toMatchObject([{ output: 'Not here', failed: true }]);
});

test('a turn can fail before it starts, and has not succeeded while a second one runs', () => {
  expect(follow(failed).outcome.failure).toMatchObject({ code: 'auth_failed' });
  expect(follow(started, completed, started).outcome).toBeNull();
});
