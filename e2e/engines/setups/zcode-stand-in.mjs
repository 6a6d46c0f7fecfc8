// ZCode is not published, so this stands in for it: the flags, messages and files that its source describes, around
// the least possible agent. It shows that zsw keeps to that description, and nothing about ZCode itself.
import { exec } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';

const { env } = process;
const strings = ['prompt', 'cwd', 'mode', 'output-format', 'resume', 'disallowed-tools'].map((name) => [
  name,
  { type: 'string' },
]);
const switches = ['version', 'stdio', 'no-color'].map((name) => [name, { type: 'boolean' }]);
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries([...strings, ...switches]),
});
const print = (message) => console.log(JSON.stringify(message));

const TOOLS = {
  Bash: ({ command }) => new Promise((resolve) => exec(command, (_error, out, errors) => resolve(out + errors))),
  Write: async ({ file_path, content }) => writeFileSync(file_path, content) ?? 'Written.',
};

async function callModel(messages, tools, usage, emit) {
  const file = env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE ?? `${env.HOME}/.zcode/v2/provider_config.json`;
  const { defaultModelSelection, providerConfigRules } = JSON.parse(readFileSync(file, 'utf8')).config;
  const { api } = providerConfigRules.providerRules[0].config;
  const body = { model: defaultModelSelection.modelId, messages, tools: tools.map((name) => ({ function: { name } })) };
  const response = await fetch(`${api.baseUrl}/chat/completions`, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok)
    throw { message: (await response.json()).error.message, attribution: { statusCode: response.status } };
  const reply = { role: 'assistant', content: '', tool_calls: [] };
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    for (const [, json] of text.matchAll(/^data: (\{.*)$/gm)) {
      const { choices, usage: used } = JSON.parse(json);
      const { content, tool_calls = [] } = choices[0]?.delta ?? {};
      if (content) emit('model.streaming', { kind: 'text_delta', delta: content });
      reply.content += content ?? '';
      reply.tool_calls.push(...tool_calls);
      if (!used) continue;
      const ofCall = { inputTokens: used.prompt_tokens, outputTokens: used.completion_tokens };
      emit('session.updated', { content: reply.content, stopReason: choices[0].finish_reason, usage: ofCall });
      for (const name in ofCall) usage[name] += ofCall[name];
    }
  }
  return reply;
}

async function runTurn(sessionId, content, denied, deliver) {
  const emit = (type, payload) => deliver({ type, sessionId, payload });
  const file = `${env.ZCODE_SESSION_DB_PATH}.${sessionId}`;
  const messages = [...(existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : []), { role: 'user', content }];
  const tools = Object.keys(TOOLS).filter((name) => !denied.includes(name));
  const usage = { inputTokens: 0, outputTokens: 0 };
  emit('turn.started', { input: content });
  try {
    for (;;) {
      const reply = await callModel(messages, tools, usage, emit);
      messages.push(reply);
      if (reply.tool_calls.length === 0) break;
      const [{ id: toolCallId, function: call }] = reply.tool_calls;
      const input = JSON.parse(call.arguments);
      emit('model.streaming', { kind: 'tool_call', toolCallId, input });
      emit('tool.updated', { kind: 'scheduled', toolCallId, toolName: call.name, inputOmitted: true });
      const content = tools.includes(call.name) ? await TOOLS[call.name](input).catch(String) : 'No such tool.';
      emit('tool.updated', { kind: 'result', toolCallId, result: { success: true, content } });
      messages.push({ role: 'tool', content });
    }
  } catch (error) {
    emit('turn.failed', { error });
    process.exitCode = 1;
    return;
  }
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(messages));
  emit('turn.completed', { response: messages.at(-1).content, usage, resultType: 'success' });
}

function serve() {
  let denied;
  let subscribed = false;
  const preferences = Promise.withResolvers();
  async function open({ sessionId = randomUUID(), toolDenylist }) {
    denied = toolDenylist;
    print({ id: 'server-1', method: 'session/requestRuntimePreferences', params: { sessionId } });
    await preferences.promise;
    return { session: { sessionId } };
  }
  const deliver = (params) => subscribed && print({ method: 'session/event', params });
  const methods = {
    'session/list': () => ({ sessions: [] }),
    'session/create': open,
    'session/resume': open,
    'session/subscribe': () => {
      subscribed = true;
      return {};
    },
    'session/send': ({ sessionId, content }) => {
      if (env.ZCODE_STAND_IN_REJECTS)
        print({ method: 'state.updated', params: { sessionId, reason: 'prompt_failed' } });
      else void runTurn(sessionId, content, denied, deliver);
      return { accepted: true };
    },
  };
  createInterface({ input: process.stdin })
    .on('close', () => process.exit())
    .on('line', async (line) => {
      const { id, method, params, result, jsonrpc } = JSON.parse(line);
      if (jsonrpc) print({ id, error: { code: -32600, message: 'Unrecognized key' } });
      else if (method) print({ id, result: await methods[method](params) });
      else if ('nativeSearchEnhancementsEnabled' in result) preferences.resolve();
    });
}

if (flags.version) {
  console.log('0.18.0');
} else if (positionals[0] === 'app-server') {
  if (env.STAND_IN_WITHOUT_SERVER) throw new Error('Unknown command');
  serve();
} else {
  console.error('A warning among the events');
  await runTurn(flags.resume ?? randomUUID(), flags.prompt, flags['disallowed-tools'].split(','), print);
}
