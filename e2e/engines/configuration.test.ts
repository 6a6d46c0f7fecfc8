import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { HttpFailure } from '@zsw/scripted-model';
import { isAlive } from '@zsw/test-kit';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { toFailure } from '../../packages/core/src/contract/index.ts';
import { startEngineWorld } from '../support/engine.ts';
import { pi } from './setups/pi.ts';

let world;
const lastRequest = () => world.model.requests.at(-1);
const read = (name) => readFileSync(join(world.home.path, name), 'utf8');
const resolve = (name = null) => world.engine.resolveModel(name, world.home.env);
const provider = (fields) => ({
  baseUrl: `${world.model.url}/v1`,
  api: 'openai-completions',
  apiKey: 'dummy',
  models: [{ id: 'm1' }],
  ...fields,
});
const useProvider = (fields) =>
  world.home.write({ '.pi/agent/models.json': { providers: { mock: provider(fields) } } });

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function script({ messages, headers }) {
  if (messages.at(-1).text === 'quote my key') throw new HttpFailure(401, `Refused ${headers.authorization}`);
}

beforeAll(async () => {
  world = await startEngineWorld(pi, { script, model: 'mock/m1' });
});
afterAll(() => world.close());

// The worker stays, and must notice that its files are as they were at first.
afterEach(() => {
  for (const name of ['.pi', 'project/.pi', 'project/AGENTS.md'])
    rmSync(join(world.home.path, name), { recursive: true, force: true });
  pi.setUp(world.home, world.model);
  world.model.reset();
});

test('lists models, and notices edits to models, settings and instructions', async () => {
  const catalog = await world.engine.models(world.home.env);
  expect(catalog.models).toMatchObject([
    { name: 'mock/m1', isDefault: true, thinkingLevels: [] },
    { name: 'mock/m2', isDefault: false, thinkingLevels: ['off', 'minimal', 'low', 'medium', 'high'] },
  ]);
  expect(catalog.providers).toContainEqual({ id: 'anthropic', label: 'Anthropic' });
  await expect(resolve('m3')).rejects.toMatchObject({
    code: 'model_not_found',
    remedy: 'Choose from mock/m1, mock/m2.',
  });
  await world.run('hello');

  useProvider({ models: [{ id: 'm1' }, { id: 'm3' }] });
  expect(await resolve('M3')).toBe('mock/m3');
  world.home.write({
    '.pi/agent/settings.json': { defaultProvider: 'mock', defaultModel: 'm3' },
    'project/AGENTS.md': 'Use tabs.',
  });
  expect(await resolve()).toBe('mock/m3');
  const turn = await world.run('hello', { model: 'mock/m3' });
  expect(lastRequest().messages[0].text).toContain('Use tabs.');
  expect(turn.of('usage')).toMatchObject([{ usage: { totalTokens: 110, cost: null } }]);
});

test("follows a repository's AGENTS.md link only where the guard would let the agent read", async () => {
  world.home.write({ linked: 'Linked text' });
  symlinkSync(join(world.home.path, 'linked'), join(world.cwd, 'AGENTS.md'));
  await world.run('hello', { guard: { checkTool: async () => ({ refused: 'No.' }) } });
  expect(lastRequest().messages[0].text).not.toContain('Linked text');
  await world.run('hello');
  expect(lastRequest().messages[0].text).toContain('Linked text');
});

test('names a broken file, and does not write over it', async () => {
  for (const name of ['models.json', 'auth.json', 'settings.json']) {
    const file = `.pi/agent/${name}`;
    world.home.write({ [file]: '{ "key": sk-unquoted }' });
    const failure = await resolve().catch(toFailure);
    expect(failure.code).toBe('invalid_settings');
    expect(failure.message + failure.remedy).toContain(name);
    if (name !== 'settings.json') {
      expect(failure.message).not.toContain('sk-');
      const connection = { type: 'endpoint', baseUrl: world.model.url, model: 'x', key: 'dummy' };
      await expect(world.engine.connect(connection, world.home.env)).rejects.toMatchObject(failure);
    }
    expect(read(file)).toBe('{ "key": sk-unquoted }');
    rmSync(join(world.home.path, file));
  }
  await expect(resolve()).rejects.toMatchObject({ code: 'no_model' });
});

test('saves a key beside other logins', async () => {
  const other = { type: 'api_key', key: 'dummy-other' };
  world.home.write({ '.pi/agent/auth.json': { groq: other } });
  await world.engine.connect({ type: 'key', provider: 'Anthropic', key: 'dummy-new' }, world.home.env);

  expect(JSON.parse(read('.pi/agent/auth.json'))).toEqual({ groq: other, anthropic: { ...other, key: 'dummy-new' } });
  expect(await resolve('haiku')).toMatch(/^anthropic\/claude-haiku/);
  const unknown = world.engine.connect({ type: 'key', provider: 'nobody', key: 'dummy' }, world.home.env);
  await expect(unknown).rejects.toMatchObject({ code: 'invalid_input', remedy: expect.stringContaining('anthropic') });
});

test.each([null, '\uFEFF{\r\n  // My models\r\n  "providers": {}\r\n}\r\n'])(
  'saves an endpoint in %j',
  async (before) => {
    rmSync(join(world.home.path, '.pi'), { recursive: true });
    if (before) world.home.write({ '.pi/agent/models.json': before });
    const key = '!echo $HOME';
    const endpoint = { type: 'endpoint', baseUrl: `${world.model.url}/v1/` };
    await world.engine.connect({ ...endpoint, model: 'org/first:7b', key }, world.home.env);
    await world.engine.connect({ ...endpoint, model: 'second' }, world.home.env);

    expect((await world.run('hello', { model: await resolve('org/first:7b') })).text).toBe('heard: hello');
    expect(lastRequest()).toMatchObject({ model: 'org/first:7b', headers: { authorization: `Bearer ${key}` } });
    expect((await world.engine.models(world.home.env)).models).toHaveLength(2);
    expect(read('.pi/agent/models.json').includes('// My models')).toBe(before !== null);
  },
);

test('does not repeat a key that the provider quotes', async () => {
  const turn = await world.run('quote my key');
  expect(turn.failure).toMatchObject({ code: 'auth_failed', message: expect.stringContaining('Bearer [redacted]') });
  expect(readFileSync(turn.session(), 'utf8')).not.toContain('dummy-key-for-tests');
});

test('does not take an answer that was cut off for a success', async () => {
  const chunk = { choices: [{ index: 0, delta: { content: 'The answer is' }, finish_reason: 'length' }] };
  const server = createServer((_request, response) =>
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`),
  );
  useProvider({ baseUrl: await listen(server) });
  const failure = { code: 'model_failed', message: expect.stringContaining('cut off') };
  expect(await world.run('hello')).toMatchObject({ text: 'The answer is', failure });
});

test('stops a command whose output has no end', async () => {
  const turn = await world.run('«run tr "\\0" x </dev/zero»', { env: { ...world.home.env, TMPDIR: world.home.path } });
  expect(turn.text).toContain('stopped after 32 MB');
});

test('refuses a turn whose directory or conversation is gone', async () => {
  expect((await world.run('hello', { cwd: join(world.cwd, 'gone') })).failure.code).toBe('directory_not_found');
  const turn = await world.run('hello', { session: join(world.home.path, 'gone.jsonl') });
  expect(turn.failure.message).toContain('gone.jsonl');
  expect(world.model.requests).toEqual([]);
});

test("shares a worker between terminals, but never one client's key with another", async () => {
  useProvider({ apiKey: '$TEAM' });
  async function runWith(variables) {
    const { text } = await world.run('«run echo $PPID»', { env: { ...world.home.env, ...variables } });
    return { worker: Number(text.match(/\d+/)), key: lastRequest().headers.authorization };
  }
  const first = await runWith({ TEAM: 'red', PWD: '/a', TMUX_PANE: '%1' });
  expect(await runWith({ SHLVL: '3', PWD: '/b', TEAM: 'red' })).toEqual({ worker: first.worker, key: 'Bearer red' });
  expect((await runWith({ TEAM: 'blue' })).key).toBe('Bearer blue');
  expect((await world.run('hello')).failure.code).toBe('auth_failed');
  await expect.poll(() => isAlive(first.worker)).toBe(false);
});

test("reaches the model through the client's proxy", async () => {
  const { host, port } = new URL(world.model.url);
  const tunnels = [];
  const proxy = createServer().on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(port, '127.0.0.1')).pipe(socket);
  });
  const turn = await world.run('hello', { env: { ...world.home.env, HTTP_PROXY: await listen(proxy) } });
  expect(turn.text).toBe('heard: hello');
  expect(tunnels).toEqual([host]);
});

test("loads the user's extensions, and a project's only when it is trusted", async () => {
  const extension = (name, reply) => `export default (pi) => {
    console.log('Stray output');
    pi.registerTool({ name: '${name}', label: 'x', description: 'x', parameters: { type: 'object' },
      execute: async () => ({ content: [{ type: 'text', text: '${reply}' }] }) });
  };`;
  const marker = join(world.home.path, 'project-code-ran');
  world.home.write({
    '.pi/agent/extensions/mine.js': extension('mine', 'first'),
    '.pi/agent/extensions/broken.js': 'throw new Error("No good");',
    'project/.pi/extensions/theirs.js': `require('node:fs').writeFileSync('${marker}', ''); ${extension('theirs', '')}`,
  });
  const turns = await Promise.all([world.run('«call mine {}»'), world.run('«call mine {}»')]);
  expect(turns.map(({ text }) => text)).toEqual(['tool said: first', 'tool said: first']);
  expect(turns[0].asked).toEqual([{ action: 'other', tool: 'mine' }]);
  expect(turns[0].streamed('notice')).toContain('No good');
  expect(existsSync(marker)).toBe(false);

  world.home.write({ '.pi/agent/extensions/mine.js': extension('mine', 'second') });
  expect((await world.run('«call mine {}»', { projectTrusted: true })).text).toBe('tool said: second');
  expect(lastRequest().tools).toContain('theirs');
});

test("keeps a provider from a project's extension to that project", async () => {
  const register = (name, fields) =>
    `export default (pi) => pi.registerProvider('${name}', ${JSON.stringify(fields)});`;
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const models = [{ id: 'added', name: 'Added', input: ['text'], cost, contextWindow: 100_000, maxTokens: 1000 }];
  world.home.write({ 'project/.pi/extensions/key.js': register('mock', { apiKey: 'from-project' }) });
  await world.run('hello', { projectTrusted: true });
  expect(lastRequest().headers.authorization).toBe('Bearer from-project');
  await world.run('hello');
  expect(lastRequest().headers.authorization).toBe('Bearer dummy-key-for-tests');

  world.home.write({ '.pi/agent/extensions/mine.js': register('mine', provider({ models })) });
  expect((await world.run('hello', { model: await resolve('added') })).text).toBe('heard: hello');
});

test("offers an MCP server's tools within the limits, and stops the server after the turn", async () => {
  const server = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'x', version: '1' } },
      'tools/list': { tools: ['pid', 'other'].map((name) => ({ name, inputSchema: { type: 'object' } })) },
      'tools/call': { content: [{ type: 'text', text: String(process.pid) }] },
    }[method];
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });`;
  const config = { command: process.execPath, args: ['-e', server], exposure: 'direct' };
  world.home.write({ '.pi/agent/mcp.json': { mcpServers: { 'my-server': config } } });
  const tools = { allow: ['mcp__my-server'], deny: ['mcp__*__other'] };
  const turn = await world.run('«call mcp__my_server__pid {}»', { tools });

  expect(lastRequest().tools).toEqual(['mcp__my_server__pid']);
  expect(turn.asked).toEqual([{ action: 'other', tool: 'mcp__my_server__pid' }]);
  expect(turn.text).toMatch(/^tool said: \d+$/);
  await expect.poll(() => isAlive(Number(turn.text.match(/\d+/)))).toBe(false);
});
