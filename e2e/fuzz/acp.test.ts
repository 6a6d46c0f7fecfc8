import { createInterface } from 'node:readline';
import { Duplex, PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ZswError } from '../../packages/core/src/contract/index.ts';
import { AcpAgent } from '../../packages/core/src/engines/acp/agent.ts';
import { talk } from '../../packages/core/src/engines/acp/turn.ts';
import { Updates } from '../../packages/core/src/engines/acp/updates.ts';
import { damaged, damagedLines, SoundEvents } from './damage.ts';
import { effort } from './effort.ts';

const notice = (update) => ({ jsonrpc: '2.0', method: 'session/update', params: { sessionId: 's', update } });
const content = { type: 'text', text: 'a' };
const call = { toolCallId: 'c', title: 'a', kind: 'execute', rawInput: { command: 'a' }, locations: [{ path: 'a' }] };
const options = [{ optionId: 'yes', name: 'Yes', kind: 'allow_once' }];
const model = { id: 'model', type: 'select', currentValue: 'm1', options: [{ options: [{ value: 'm2' }] }] };

const DURING_A_TURN = [
  notice({ sessionUpdate: 'agent_message_chunk', messageId: 'm', content }),
  notice({ sessionUpdate: 'agent_thought_chunk', content }),
  notice({ sessionUpdate: 'tool_call', ...call, status: 'in_progress' }),
  notice({ sessionUpdate: 'tool_call_update', ...call, status: 'failed', content: [{ type: 'content', content }] }),
  {
    jsonrpc: '2.0',
    id: 'p',
    method: 'session/request_permission',
    params: { sessionId: 's', toolCall: call, options },
  },
];
const LAST = notice({
  sessionUpdate: 'agent_message_chunk',
  messageId: 'the last message',
  content: { type: 'text', text: 'The answer.' },
});
const ANSWERS = {
  initialize: { result: { protocolVersion: 1, agentCapabilities: { loadSession: true } } },
  'session/new': { result: { sessionId: 's', configOptions: [model] } },
  'session/set_config_option': { result: {} },
  'session/prompt': { result: { stopReason: 'end_turn' } },
};

/** A turn with an agent that answers as told, and exits straight after its answer to the prompt. */
async function turnWith(changes, lines = [], onRequest = (_method) => {}) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const answers = { ...ANSWERS, ...changes };
  createInterface({ input })
    .on('error', () => {})
    .on('line', (line) => {
      const { id, method } = JSON.parse(line);
      onRequest(method);
      if (!method || answers[method] === 'none') return;
      const answer = `${JSON.stringify({ jsonrpc: '2.0', ...answers[method], id })}\n`;
      if (method === 'session/prompt') output.end([...lines, JSON.stringify(LAST), answer].join('\n'));
      else output.write(answer);
    });
  const process = {
    channel: Promise.resolve(Duplex.from({ readable: output, writable: input }).on('error', () => {})),
    gone: Promise.resolve(new ZswError('engine_crashed', 'It stopped.', 'Resume it.')),
    close: vi.fn(),
  };
  const events = [];
  const emit = (event) => events.push(event);
  const turn = { cwd: '/', env: {}, plugins: [], model: 'm2', prompt: 'Hello', emit };
  return { ...(await talk('own', new AcpAgent(process), turn, new Updates(emit))), events, process };
}

// The SDK logs each message that it cannot read.
beforeEach(() => void vi.spyOn(console, 'error').mockImplementation(() => {}));
afterEach(() => vi.restoreAllMocks() && vi.useRealTimers());

test('no damaged line costs an ACP agent its answer', async () => {
  const keepsAnswer = fc.asyncProperty(damagedLines(DURING_A_TURN), async (lines) => {
    const { events, ...outcome } = await turnWith({}, lines);
    expect(outcome).toMatchObject({ text: 'The answer.', failure: null });
    SoundEvents.parse(events);
  });
  await fc.assert(keepsAnswer, effort(0.4));
});

test('a damaged answer is a success only if it says that the turn ended', async () => {
  const refusal = { error: { code: -32603, message: 'a', data: { details: 'a' } } };
  const changes = Object.entries(ANSWERS).map(([method, answer]) =>
    fc.record({ [method]: fc.oneof(damaged(answer), damaged(refusal)) }),
  );
  const isTruthful = fc.asyncProperty(fc.oneof(...changes), async (change) => {
    const { failure, events } = await turnWith(change);
    const hasEnded = { ...ANSWERS, ...change }['session/prompt']?.result?.stopReason === 'end_turn';
    if (!hasEnded) expect(failure).not.toBeNull();
    expect(failure?.code).not.toBe('internal');
    SoundEvents.parse(events);
  });
  await fc.assert(isTruthful, effort(0.6));
});

test('an agent that speaks another version is refused', async () => {
  const { failure } = await turnWith({ initialize: { result: { protocolVersion: 2 } } });
  expect(failure).toMatchObject({ code: 'not_supported', message: expect.stringContaining('version 2') });
});

test.each(['initialize', 'session/new'])('an agent that never answers %s is ended', async (unanswered) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const skipTime = (method) => method === unanswered && vi.runAllTimers();
  const { failure, process } = await turnWith({ [unanswered]: 'none' }, [], skipTime);
  expect(failure).toMatchObject({ code: 'engine_crashed', message: expect.stringContaining(unanswered) });
  expect(process.close).toHaveBeenCalled();
});
