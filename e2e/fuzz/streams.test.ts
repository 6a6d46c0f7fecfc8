import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Reader } from '../../packages/core/src/engines/claude/reader.ts';
import { Translator } from '../../packages/core/src/engines/codex/translate.ts';
import { hearLine } from '../../packages/core/src/engines/shared/processes/json-line.ts';
import { damagedLines } from './damage.ts';
import { effort } from './effort.ts';

const ignore = () => {};
const claudeEvent = (event) => ({ type: 'stream_event', event });
const tokens = { inputTokens: 2, cachedInputTokens: 1, outputTokens: 1, totalTokens: 3 };

/** `first` and `last` arrive whole, and between them any of `others` with a part damaged. */
const ENGINES = {
  'Claude Code': {
    open() {
      const reader = new Reader({ model: 'm' }, ignore);
      return { reader, hear: (message) => reader.read(message) };
    },
    first: { type: 'system', subtype: 'init' },
    others: [
      claudeEvent({ type: 'message_start', message: { usage: { input_tokens: 1 } } }),
      claudeEvent({ type: 'content_block_delta', delta: { text: 'a' } }),
      claudeEvent({ type: 'message_delta', usage: { output_tokens: 1 } }),
      { type: 'assistant', message: { content: [{ type: 'tool_use', id: 'c', name: 'Read', input: { path: 'a' } }] } },
      { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'c', content: [{ type: 'text' }] }] } },
      { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: 1 } },
      { type: 'result', model_usage_since_last_result: { m: tokens } },
    ],
    last: { type: 'assistant', message: { content: [{ type: 'text', text: 'The answer.' }] } },
  },
  Codex: {
    open() {
      const reader = new Translator('t');
      return { reader, hear: (message) => reader.translate(message) };
    },
    first: { method: 'turn/started' },
    others: [
      { method: 'item/agentMessage/delta', params: { itemId: 'i', delta: 'a' } },
      {
        method: 'item/started',
        params: { item: { type: 'fileChange', changes: [{ path: 'a', kind: {}, diff: '' }] } },
      },
      { method: 'item/completed', params: { item: { type: 'mcpToolCall', result: { content: [{ text: 'a' }] } } } },
      { method: 'thread/tokenUsage/updated', params: { tokenUsage: { total: tokens, last: tokens } } },
      { method: 'error', params: { willRetry: true, error: { message: 'a', codexErrorInfo: 'other' } } },
    ],
    last: { method: 'item/completed', params: { item: { type: 'agentMessage', id: 'i', text: 'The answer.' } } },
  },
};

test.each(Object.entries(ENGINES))(
  'no damaged line costs %s its answer',
  async (_name, { open, first, others, last }) => {
    const keepsAnswer = fc.property(damagedLines(others), (lines) => {
      const { reader, hear } = open();
      for (const line of [JSON.stringify(first), ...lines, JSON.stringify(last)]) hearLine(line, hear);
      expect(reader.text).toBe('The answer.');
    });
    await fc.assert(keepsAnswer, effort(1));
  },
);
