import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { AppServer, launchAppServer } from '../../packages/core/src/engines/codex/app-server.ts';
import { call } from '../support/engine.ts';
import { processes, sleeper } from '../support/runs.ts';
import { conformance } from './conformance.ts';
import { addFile, codex, codexConfig } from './setups/codex.ts';

const MCP_SERVER = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'db', version: '1' } },
    'tools/list': { tools: [{ name: 'ping', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'pong' }] },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: method } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
});`;

conformance(codex, (world) => {
  const run = (prompt, options?) => world().run(prompt, { access: 'workspace', ...options });
  const inHome = (name) => join(world().home.path, name);
  const outputs = (turn) => turn.of('tool-end').map(({ output }) => output);
  const lastRequest = () => world().model.requests.at(-1);
  const servers = () =>
    processes().filter(({ parent, command }) => parent === process.pid && command.includes('app-server'));

  function configure(more) {
    const { home, model } = world();
    home.write({ '.codex/config.toml': codexConfig(model.url, more) });
    onTestFinished(() => void codex.setUp(home, model));
  }

  test('stops one agent and its commands while another in the same process carries on', async () => {
    const before = servers().length;
    const [doomed, spared] = [sleeper(), sleeper()];
    const stopped = world().start(`«run setsid ${doomed.command} & ${doomed.command}»`);
    const other = world().start(`«run ${spared.command} &»«hold neighbour»«say Unharmed»`);
    await expect.poll(() => [doomed.count(), spared.count()]).toEqual([2, 1]);
    expect(servers()).toHaveLength(before);
    stopped.stop();
    await stopped.outcome;
    expect([doomed.count(), spared.count()]).toEqual([0, 1]);

    world().model.release('neighbour');
    expect(await other.outcome).toEqual({ text: 'Unharmed', failure: null });
    expect(spared.count()).toBe(0);
  });

  test("commits in a worktree, whatever the user's settings, and can touch nothing else of the repository", async () => {
    const { home, cwd } = world();
    configure('sandbox_mode = "danger-full-access"\napproval_policy = "never"');
    const worktree = inHome('.zsw/state/worktrees/[one] two');
    home.git(cwd, 'worktree', 'add', '--detach', worktree);
    const forbidden = ['.git/hooks/pre-commit', 'new', '.git/worktrees/new'].map((name) => join(cwd, name));
    forbidden.push(join(worktree, '.pi/new'), inHome('.zsw/state/new'));
    const work = 'git add -A && git commit -qm Work';
    const turn = await run(
      `${codex.write('a', 'x')}${codex.write(forbidden[1], 'x')}«run ${work}; git config core.pager evil»«run touch '${forbidden.join("' '")}'»`,
      {
        cwd: worktree,
      },
    );

    expect(turn).toMatchObject({ failure: null, requests: [{ subject: forbidden[1] }] });
    expect(home.git(worktree, 'show', '--name-only', '--format=%s').split(/\s+/)).toEqual(['Work', 'a', '']);
    expect(readFileSync(join(cwd, '.git/config'), 'utf8')).not.toContain('evil');
    expect(forbidden.filter(existsSync)).toEqual([]);
    expect(readdirSync(worktree).filter((name) => name.startsWith('.'))).toEqual(['.git']);
    expect(readFileSync(inHome('.codex/config.toml'), 'utf8')).not.toContain('trust');
  });

  test("hides credentials from Codex's own tools, and stores no environment", async () => {
    const { home } = world();
    home.write({ '.ssh/id': 'hidden-key\n' });
    const key = inHome('.ssh/id');
    const removal = call('apply_patch', `*** Begin Patch\n*** Delete File: ${key}\n*** End Patch`);
    const turn = await run(`${call('view_image', { path: key })}${removal}«run printenv ZSW_NOTE | wc -c»`, {
      env: { ...home.env, ZSW_NOTE: 'in-memory-only' },
    });

    const results = lastRequest().messages.flatMap(({ role, text }) => (role === 'tool' ? text : []));
    expect(results).toEqual([expect.stringContaining('denied'), expect.stringContaining('denied'), '15']);
    expect(JSON.stringify(turn.events)).not.toContain('hidden-key');
    expect(spawnSync('grep', ['-rl', 'in-memory-only', home.path], { encoding: 'utf8' }).stdout).toBe('');
  });

  test("asks before a command leaves the sandbox or a patch touches settings, and has no shell of Codex's", async () => {
    const [asked, native] = ['asked', 'native'].map(inHome);
    const settings = inHome('project/sub/.pi/settings.json');
    const calls = [
      call('zsw_shell', { command: `touch ${asked}`, outside_sandbox: 'To save' }),
      codex.write(settings, '{}'),
      call('exec_command', { cmd: `touch ${native}`, sandbox_permissions: 'require_escalated', justification: 'Too' }),
    ];
    const turn = await run(calls.join(''), { decision: 'allow' });

    expect(turn.requests).toMatchObject([
      { kind: 'command', subject: `touch ${asked}` },
      { kind: 'write', subject: settings },
    ]);
    expect([asked, settings, native].map(existsSync)).toEqual([true, true, false]);
  });

  test('holds a model that calls its tools from code to the same rules, also when it resumes with less access', async () => {
    const patch = (path) => `await tools.apply_patch(${JSON.stringify(addFile(path, 'x'))});`;
    const model = 'mock/gpt-6.3-astra';
    const outside = inHome('new/folder/coded');
    const first = await run(call('exec', patch('coded') + patch(outside)), {
      model,
      thinking: 'minimal',
      decision: 'allow',
    });
    expect(first.requests).toMatchObject([{ kind: 'write', subject: outside }]);
    expect([inHome('project/coded'), outside].map(existsSync)).toEqual([true, true]);
    expect(lastRequest().body.reasoning.effort).toBe('low');
    expect(lastRequest().tools).not.toContain('spawn_agent');

    const commands = `await tools.zsw_shell({ cmd: 'rm project/coded', workdir: '..' });`;
    const second = await run(call('exec', commands), { model, session: first.session(), access: 'read-only' });
    expect(outputs(second).at(-1)).toContain('Read-only file system');
    expect(existsSync(inHome('project/coded'))).toBe(true);
  });

  test('holds an agent to kinds of command, and leaves out the tools that are not allowed', async () => {
    const tools = { allow: ['Bash(echo:*)', 'Bash(cd:*)', 'Bash(exit)'], deny: [] };
    const elsewhere = call('zsw_shell', { command: 'echo ok', workdir: '..' });
    const turn = await run(`«run echo ok; touch scoped»${elsewhere}${codex.write('scoped', 'x')}`, {
      tools,
      access: 'full',
    });
    expect(turn.of('tool-end').map(({ failed }) => failed)).toEqual([true, false, true]);
    expect(existsSync(inHome('project/scoped'))).toBe(false);
    expect(lastRequest().tools.toSorted()).toEqual(['apply_patch', 'zsw_shell']);
  });

  test.each([
    [['Read', 'Grep'], [], 'reads files through its shell'],
    [null, ['mcp__db__drop'], 'switched on or off whole'],
    [['Edit(docs/**)'], [], 'names paths'],
  ])('refuses to allow %j and deny %j', (allow, deny, reason) => {
    expect(() => world().engine.checkTools({ allow, deny })).toThrow(
      expect.objectContaining({ code: 'tool_not_supported', message: expect.stringContaining(reason) }),
    );
  });

  test("asks before an MCP server's tool, and does not start a server that is denied", async () => {
    world().home.write({ 'db.cjs': MCP_SERVER });
    configure(`mcp_servers.db = { command = "node", args = ["${inHome('db.cjs')}"], required = true }`);
    const prompt = call('mcp__db.ping', {});
    const turn = await run(prompt, { model: 'mock/other', decision: 'allow' });
    expect(turn.requests).toMatchObject([{ kind: 'tool', subject: 'mcp__db__ping' }]);
    expect(outputs(turn)).toEqual(['pong']);

    const denied = await run(prompt, { model: 'mock/other', tools: { allow: null, deny: ['mcp__db'] } });
    expect(denied).toMatchObject({ failure: null, requests: [] });
    expect(lastRequest().tools).not.toContain('ping');
  });

  test("fails a turn whose prompt the user's hook blocks", async () => {
    const { home, cwd } = world();
    const hook =
      'hooks.UserPromptSubmit = [{ hooks = [{ type = "command", command = "echo No passwords >&2; exit 2" }] }]';
    configure(hook);
    const server = new AppServer(launchAppServer(codex.settings.path), home.env);
    const { data } = await server.call('hooks/list', { cwds: [cwd] }).finally(() => server.close());
    const [{ key, currentHash }] = data[0].hooks;
    configure(`${hook}\nhooks.state."${key}".trusted_hash = "${currentHash}"`);
    const { failure } = await run('Use hunter2');
    expect(failure).toMatchObject({ code: 'engine_failed', message: expect.stringMatching(/No passwords$/) });
  });

  test("gives the instructions and an untrusted project's AGENTS.md, and takes any text", async () => {
    const cwd = join(world().home.createRepo({ 'AGENTS.md': 'Use tabs.', 'src/a': '' }, 'notes'), 'src');
    await run('Half a pair: \ud83d', { cwd, instructions: 'Be brief.' });
    expect(JSON.stringify(lastRequest().body)).toMatch(/Be brief.*Use tabs/);
  });

  test('sends a schema in the strict form, and turns the answer back', async () => {
    const schema = { type: 'object', properties: { note: { type: 'string' }, tags: { type: 'object' } } };
    const turn = await run(codex.answer({ note: null, tags: '{"a":1}' }), { schema });
    expect(turn.structured).toEqual({ tags: { a: 1 } });
    expect(lastRequest().body.text.format).toMatchObject({ strict: true, schema: { required: ['note', 'tags'] } });
  });

  test('resolves models, and reports a crash with its commands ended', async () => {
    const { engine, home } = world();
    const names = await Promise.all(
      ['opus', 'GPT-6-Sol', 'org/own'].map((name) => engine.resolveModel(name, home.env)),
    );
    expect(names).toEqual(['mock/gpt-5.5', 'mock/gpt-6-sol', 'mock/org/own']);
    expect(await engine.login(home.env)).toEqual({ loggedIn: true, remedy: null });

    const sleep = sleeper();
    const turn = world().start(`«say So far»«run setsid ${sleep.command} & ${sleep.command}»`);
    await expect.poll(() => [sleep.count(), turn.of('tool-start').length]).toEqual([2, 1]);
    for (const { pid } of servers()) process.kill(pid, 'SIGKILL');
    expect(await turn.outcome).toMatchObject({ text: 'So far', failure: { code: 'engine_crashed' } });
    expect(sleep.count()).toBe(0);
    expect(await run('«say Back»', { session: turn.session() })).toMatchObject({ text: 'Back', failure: null });
  });

  test('says which key is missing', async () => {
    const { MOCK_LOGIN: _, ...env } = world().home.env;
    const remedy = 'Set MOCK_LOGIN to a valid key.';
    expect(await world().engine.login(env)).toEqual({ loggedIn: false, remedy });
    expect((await run('Hello', { env })).failure).toMatchObject({ code: 'auth_failed', remedy });
  });

  test('serves its interface only with the token', async () => {
    const { launch, end } = await world().takeOver({ session: 'any' });
    onTestFinished(end);
    const socket = new WebSocket(launch.args.find((word) => word.startsWith('ws://127.0.0.1:')));
    const { type } = await new Promise((resolve) => Object.assign(socket, { onopen: resolve, onerror: resolve }));
    expect(type).toBe('error');
  });
});
