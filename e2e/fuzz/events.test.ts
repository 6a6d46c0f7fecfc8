import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Progress } from '../../packages/core/src/engines/opencode/progress.ts';
import { translate } from '../../packages/core/src/engines/pi/worker/translate.ts';
import { hearLine } from '../../packages/core/src/engines/shared/processes/json-line.ts';
import { SessionEvents } from '../../packages/core/src/engines/zcode/events.ts';
import { damaged, damagedLines, SoundEvents } from './damage.ts';
import { effort } from './effort.ts';

test('no damaged line costs zcode its answer, or passes for one', async () => {
  const event = (type, payload) => ({ type, sessionId: 's', payload });
  const usage = { inputTokens: 2, cacheReadTokens: 1, outputTokens: 1 };
  const lines = damagedLines([
    event('turn.started', {}),
    event('model.streaming', { kind: 'text_delta', delta: 'a' }),
    event('tool.updated', { kind: 'scheduled', toolCallId: 'c', toolName: 'Bash', input: { command: 'a' } }),
    event('tool.updated', { kind: 'result', toolCallId: 'c', result: { content: 'a' } }),
    event('permission.resolved', { decision: 'deny', toolCallId: 'c', reason: 'a' }),
    event('session.updated', { stopReason: 'stop', usage }),
    event('session.updated', { type: 'model_retry_scheduled', message: 'a', delayMs: 1 }),
    event('turn.completed', { resultType: 'cancelled', response: 'a', usage }),
    event('turn.failed', { error: { message: 'a', attribution: { statusCode: 500 } } }),
  ]);
  const keepsAnswer = fc.property(lines, damaged(usage), (lines, usage) => {
    const events = [];
    const reader = new SessionEvents({ emit: (event) => events.push(event), model: 'm', env: {} }, []);
    reader.receive(event('turn.started'));
    for (const line of lines) hearLine(line, (message) => reader.receive(message));
    expect(reader.outcome?.failure).not.toBeNull();
    reader.receive(event('turn.completed', { resultType: 'success', response: 'The answer.', usage }));
    expect(reader.outcome).toEqual({ text: 'The answer.', failure: null });
    SoundEvents.parse(events);
  });
  await fc.assert(keepsAnswer, effort(1));
});

test('no damaged event costs OpenCode its answer, or hides that it was cut off', async () => {
  const text = { type: 'text', id: 'p', messageID: 'm', text: 'a', time: { end: 1 } };
  const tokens = { input: 1, output: 1, reasoning: 1, cache: { read: 1, write: 1 } };
  const step = { type: 'step-finish', reason: 'tool-calls', cost: 1, tokens };
  const others = [
    text,
    step,
    { type: 'session.status', status: { type: 'retry', message: 'a', next: 1 } },
    { type: 'session.status', status: { type: 'idle' } },
    { type: 'session.error', error: { data: { statusCode: 500 } } },
  ];
  const anyEvent = fc.oneof(fc.constantFrom(...others), ...others.map(damaged));
  const heard = fc.array(fc.tuple(fc.constantFrom('own', 'subagent'), anyEvent));
  const keepsAnswer = fc.property(heard, damaged(tokens), (heard, tokens) => {
    const events = [];
    const progress = new Progress({ model: 'm', maxTurns: null }, [], (event) => events.push(event));
    progress.session = 'own';
    for (const [session, event] of heard) progress.hear(session, event);
    progress.hear('own', { ...text, messageID: 'the last message', text: 'The answer.' });
    progress.hear('own', { ...step, reason: 'length', tokens });
    progress.end();
    expect(progress).toMatchObject({ text: 'The answer.', failure: { code: 'model_failed' } });
    SoundEvents.parse(events);
  });
  await fc.assert(keepsAnswer, effort(1));
});

// pi's own events are typed. These parts of them are as an extension gave them.
test("no result or usage from one of pi's extensions breaks a turn", async () => {
  const result = damaged({ content: [{ type: 'text', text: 'a' }] });
  const usage = damaged({ input: 1, output: 1, cacheRead: 1, cacheWrite: 1, totalTokens: 4, cost: { total: 1 } });
  const isSound = fc.property(result, usage, (result, usage) => {
    const events = [
      { type: 'tool_execution_end', toolCallId: 'c', result, isError: false },
      { type: 'message_end', message: { role: 'toolResult', usage } },
      { type: 'message_end', message: { role: 'assistant', stopReason: 'error', content: [], usage } },
      { type: 'entry_appended', entry: { type: 'usage', usage } },
      { type: 'compaction_end', result: { usage } },
    ].flatMap(translate);
    expect(SoundEvents.parse(events)[0]).toMatchObject({ type: 'tool-end', failed: false });
  });
  await fc.assert(isSound, effort(1));
});
