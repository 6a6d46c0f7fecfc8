import { expect, test } from 'vitest';
import { addUsage, NO_USAGE } from '../../contract/usage.ts';
import { Message } from './messages.ts';
import { Reader } from './reader.ts';

const reply = (text, stop_reason) => [
  { type: 'stream_event', event: { type: 'message_start', message: { usage: { input_tokens: 100 } } } },
  { type: 'stream_event', event: { type: 'content_block_delta', delta: { text } } },
  { type: 'assistant', message: { content: [{ type: 'text', text }] } },
  { type: 'stream_event', event: { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 10 } } },
];

function read(...messages) {
  const events = [];
  const reader = new Reader((event) => events.push(event));
  for (const message of messages.flat()) reader.read(Message.parse(message));
  return { reader, usage: events.flatMap(({ usage }) => usage ?? []).reduce(addUsage, NO_USAGE) };
}

test('an answer that went on past the output limit is whole', () => {
  const replies = [reply('Looking.', 'tool_use'), reply('One ', 'max_tokens'), reply('two.', 'end_turn')];
  expect(read(...replies).reader.text).toBe('One two.');
});

test('tokens that a result leaves unpriced have an unknown cost', () => {
  const zeroed = { type: 'result', model_usage_since_last_result: {} };
  expect(read(reply('Hi', 'end_turn'), zeroed).usage).toMatchObject({ totalTokens: 110, cost: null });
});

test("a plan's limit names no wait while extra usage pays", () => {
  const limit = (isUsingOverage) => ({
    type: 'rate_limit_event',
    rate_limit_info: { status: 'rejected', resetsAt: 5, isUsingOverage },
  });
  expect([false, true].map((pays) => read(limit(pays)).reader.retryAt)).toEqual([5000, undefined]);
});
