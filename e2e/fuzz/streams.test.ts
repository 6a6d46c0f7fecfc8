// Whole turns on Claude Code's and Codex's adapters. The process is a stand-in, since neither engine can be made to
// garble its output. It stays alive, so a turn that missed its ending would hang.

import { Duplex, PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ClaudeProcess } from '../../packages/core/src/engines/claude/process.ts';
import { ClaudeTurn } from '../../packages/core/src/engines/claude/turn.ts';
import { AppServer } from '../../packages/core/src/engines/codex/app-server.ts';
import { CodexTurn } from '../../packages/core/src/engines/codex/turn.ts';
import { damaged, damagedLines, SoundEvents } from './damage.ts';
import { effort } from './effort.ts';

const ANSWER = 'The answer.';
/** A model may write any JSON as a command, even an object that cannot be made a string. */
const ODD_COMMAND = { command: { toString: 0 } };
const release = async () => {};

/** `respond` gives the lines, or the messages, with which the process answers each of zsw's. */
const standIn = (respond) => async () => {
  const [input, output] = [new PassThrough(), new PassThrough()];
  input.on('data', (sent) => {
    for (const line of String(sent).trim().split('\n').map(JSON.parse).flatMap(respond))
      output.write(`${typeof line === 'string' ? line : JSON.stringify(line)}\n`);
  });
  const channel = Promise.resolve(Duplex.from({ readable: output, writable: input }));
  return { pid: null, channel, exited: new Promise(() => {}) };
};

const streamed = (event) => ({ type: 'stream_event', event });
const said = (block) => ({ type: 'assistant', message: { content: [block] } });
const asked = (request) => ({ type: 'control_request', request_id: 'r', request });
const spent = { inputTokens: 2, outputTokens: 1, cacheReadInputTokens: 0, cacheCreationInputTokens: 0, costUSD: 1 };

const claude = {
  start(turn, lines) {
    const greeting = { hook_on_failure_supported: true, hooks_applied: true };
    const launch = standIn(({ type, request_id }) => {
      if (type === 'control_request') return { type: 'control_response', response: { request_id, response: greeting } };
      return type === 'user' ? lines : [];
    });
    return new ClaudeTurn({ ...turn, runner: 'spawn' }, () => ({ claude: new ClaudeProcess(launch, {}), release }));
  },
  others: [
    streamed({ type: 'message_start', message: { usage: { input_tokens: 1 } } }),
    streamed({ type: 'content_block_delta', delta: { text: 'a', thinking: 'b' } }),
    streamed({ type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } }),
    said({ type: 'tool_use', id: 'c', name: 'Bash', input: ODD_COMMAND }),
    { ...said({ type: 'text', text: 'a' }), error: 'max_output_tokens' },
    { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'c', content: 'a', is_error: true }] } },
    { type: 'user', message: { content: 'a' }, isReplay: true, uuid: 'u', session_id: 's' },
    { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: 1 } },
    { type: 'system', subtype: 'api_retry', attempt: 1, retry_delay_ms: 1, error_status: 529, error: 'overloaded' },
    { type: 'system', subtype: 'informational', content: 'a', prevent_continuation: true },
    asked({ subtype: 'hook_callback', input: { tool_name: 'Read', tool_input: { file_path: 'a' }, tool_use_id: 'c' } }),
    asked({ subtype: 'mcp_message', server_name: 'zsw', message: { id: 1, method: 'tools/list', params: {} } }),
  ],
  answer: said({ type: 'text', text: ANSWER }),
  ending: (fields) => ({ ...Object(fields), type: 'result' }),
  success: { is_error: false, terminal_reason: 'completed' },
  failure: { is_error: true, terminal_reason: 'api_error', result: 'a', model_usage_since_last_result: { m: spent } },
};

const told = (method, params) => ({ method, params: { ...Object(params), threadId: 't' } });
const tokens = { inputTokens: 2, cachedInputTokens: 1, outputTokens: 1, totalTokens: 3 };
const error = { message: 'a', codexErrorInfo: { httpConnectionFailed: { httpStatusCode: 500 } } };
const changes = [{ path: 'a', kind: { move_path: 'b' }, diff: '' }];
const mcpCall = { type: 'mcpToolCall', id: 'm', status: 'failed', server: 's', tool: 't', arguments: {} };

const codex = {
  start(turn, lines) {
    const results = {
      'config/read': { config: {} },
      'model/list': { data: [] },
      'thread/start': { thread: { id: 't' }, activePermissionProfile: { id: ':danger-full-access' } },
      'thread/unsubscribe': { status: 'notLoaded' },
    };
    const launch = standIn(({ id, method }) => [
      ...(method && id ? [{ id, result: results[method] ?? {} }] : []),
      ...(method === 'turn/start' ? [told('turn/started', { turn: { id: 'u' } }), ...lines] : []),
    ]);
    return new CodexTurn(turn, () => ({ worker: new AppServer(launch, {}), release }));
  },
  others: [
    told('item/agentMessage/delta', { itemId: 'i', delta: 'a' }),
    told('item/reasoning/textDelta', { delta: 'a' }),
    told('item/started', { item: { type: 'fileChange', id: 'p', status: 'inProgress', changes } }),
    told('item/completed', { item: { ...mcpCall, result: { content: [{ type: 'text', text: 'a' }] } } }),
    told('item/completed', { item: { type: 'agentMessage', id: 'j', text: 'a' } }),
    told('thread/tokenUsage/updated', { tokenUsage: { total: tokens, last: tokens } }),
    told('account/rateLimits/updated', { rateLimits: { primary: { usedPercent: 100, resetsAt: 1 } } }),
    told('hook/completed', { run: { eventName: 'userPromptSubmit', status: 'blocked', entries: [{ text: 'a' }] } }),
    told('error', { willRetry: true, error }),
    told('warning', { message: 'a' }),
    { id: 'r', ...told('item/tool/call', { callId: 'c', tool: 'zsw_shell', arguments: ODD_COMMAND }) },
    { id: 'r', ...told('item/fileChange/requestApproval', { itemId: 'p' }) },
  ],
  answer: told('item/completed', { item: { type: 'agentMessage', id: 'i', text: ANSWER } }),
  ending: (fields) => told('turn/completed', fields),
  success: { turn: { status: 'completed', error: null } },
  failure: { turn: { status: 'failed', error } },
};

describe.each(Object.entries({ 'Claude Code': claude, Codex: codex }))('%s', (_name, engine) => {
  const { start, others, answer, ending, success, failure } = engine;

  async function run(lines) {
    const events = [];
    const refuse = async () => ({ refused: 'No.' });
    const turn = {
      ...{ runId: 'fuzz', cwd: '/', env: {}, prompt: 'Go', model: 'p/m', access: 'full', plugins: [] },
      tools: { allow: null, deny: [] },
      guard: { checkTool: refuse, prepareCommand: refuse, unreadable: () => [] },
      signal: new AbortController().signal,
      emit: (event) => events.push(event),
    };
    const outcome = await start(turn, lines).outcome;
    SoundEvents.parse(events);
    return outcome;
  }

  test('no damaged line costs a turn its answer', async () => {
    const keepsAnswer = fc.asyncProperty(damagedLines(others), async (lines) => {
      expect(await run([...lines, answer, ending(success)])).toMatchObject({ text: ANSWER, failure: null });
    });
    await fc.assert(keepsAnswer, effort(0.4));
  });

  test('a failed turn ends as one, however its ending is damaged', async () => {
    const stillFails = fc.asyncProperty(damagedLines(others), damaged(failure), async (lines, fields) => {
      const outcome = await run([...lines, ending(fields)]);
      expect(outcome).toMatchObject({ text: expect.any(String), failure: { code: expect.stringMatching(/_failed$/) } });
    });
    await fc.assert(stillFails, effort(0.4));
  });
});
