import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { HttpFailure } from '@zsw/scripted-model';
import { isAlive } from '@zsw/test-kit';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { endRunProcesses, markedEnv } from '../../packages/core/src/system/processes.ts';
import { runInPty } from '../../packages/core/src/system/pty.ts';
import { call, frontDesk } from '../support/engine.ts';
import { processes, sleeper, userTexts } from '../support/runs.ts';
import { conformance } from './conformance.ts';
import { claude } from './setups/claude.ts';

const { shell, write } = claude;
const HOOKLESS = { CLAUDE_CODE_SIMPLE: '1', CLAUDE_CODE_SAFE_MODE: '1' };

function script({ messages, headers }) {
  if (messages.some(({ text }) => text === 'quote my key'))
    throw new HttpFailure(401, `Refused ${headers['x-api-key']}`);
}

conformance(claude, ownTests, { script });

function ownTests(sharedWorld) {
  let world;
  beforeAll(() => {
    world = sharedWorld();
  });
  const lastRequest = () => world.model.requests.at(-1);
  const sent = () => JSON.stringify(lastRequest().body);
  const inHome = (name) => join(world.home.path, name);
  const outputs = (turn) => turn.of('tool-end').map(({ output }) => output);
  /** Each `--max-turns` gets processes of its own, which this finds. */
  const pidsWith = (maxTurns) =>
    processes().flatMap(({ pid, parent, command }) =>
      parent === process.pid && command.includes(`--max-turns=${maxTurns}`) ? pid : [],
    );

  test('lists models and resolves their names', async () => {
    const { env } = world.home;
    const resolve = (name) => world.engine.resolveModel(name, env);
    const { models } = await world.engine.models(env);
    expect(models.filter(({ isDefault }) => isDefault)).toMatchObject([{ name: await resolve('inherit') }]);
    for (const family of ['haiku', 'Sonnet', 'opus'])
      expect(await resolve(family)).toContain(`anthropic/claude-${family.toLowerCase()}`);
    expect(await resolve('claude-sonnet-4-5')).toBe('anthropic/claude-sonnet-4-5');
    await expect(resolve('gpt')).rejects.toMatchObject({ code: 'model_not_found' });
  });

  test('knows whether the user is logged in, and says how to', async () => {
    const { ANTHROPIC_API_KEY: _key, ...env } = world.home.env;
    const remedy = expect.stringContaining('claude auth login');
    expect(await world.engine.login(world.home.env)).toEqual({ loggedIn: true, remedy: null });
    expect(await world.engine.login(env)).toEqual({ loggedIn: false, remedy });
    expect((await world.run('hello', { env })).failure).toMatchObject({ code: 'auth_failed', remedy });
  });

  test("reuses a process with a clean slate, but not with another client's key", async () => {
    const options = { maxTurns: 71 };
    await world.run(`Earlier matter ${shell('cd /; export LEFT=over')}`, options);
    const [pid] = pidsWith(71);
    world.home.write({ '.claude/CLAUDE.md': 'Written in between' });
    const second = await world.run(shell('echo "$PWD $LEFT."'), options);
    expect(pidsWith(71)).toEqual([pid]);
    expect(outputs(second)).toEqual([`${world.cwd} .`]);
    expect(sent()).not.toContain('Earlier matter');
    expect(sent()).toContain('Written in between');

    await world.run('hello', { ...options, env: { ...world.home.env, ANTHROPIC_API_KEY: 'dummy-key-of-another' } });
    expect(lastRequest().headers['x-api-key']).toBe('dummy-key-of-another');
  });

  test('passes messages as text, with the model, thinking level and instructions', async () => {
    world.home.write({ mentioned: 'Mentioned text', linked: 'Linked text', 'project/AGENTS.md': 'Use tabs.' });
    symlinkSync(inHome('linked'), join(world.cwd, 'CLAUDE.md'));
    onTestFinished(() => rmSync(join(world.cwd, 'CLAUDE.md')));
    const prompt = `/clear @${inHome('mentioned')} \u2028«hold text»«say First»`;
    const options = { model: 'anthropic/claude-sonnet-5-6', thinking: 'high', instructions: 'Be brief.' };
    const turn = world.start(prompt, { ...options, guard: { checkTool: async () => ({ refused: 'No.' }) } });
    await world.model.reached('text');
    await Promise.all([turn.steer(`See @${inHome('mentioned')}`), turn.steer('/cost «say Second»')]);
    world.model.release('text');

    expect(await turn.outcome).toEqual({ text: 'Second', failure: null });
    expect(turn.of('steered')).toHaveLength(2);
    expect(userTexts(lastRequest())).toContain(prompt);
    expect(lastRequest().body).toMatchObject({ model: 'claude-sonnet-5-6', output_config: { effort: 'high' } });
    expect(sent()).toMatch(/Use tabs\..*Be brief\./);
    expect(sent()).not.toMatch(/Mentioned text|Linked text/);
  });

  test("asks the guard about every tool, whatever a trusted project's settings allow", async () => {
    const permissions = { allow: ['Read', 'Write', 'Grep', 'Glob', 'WebFetch'], defaultMode: 'acceptEdits' };
    const cwd = world.home.createRepo(
      { '.claude/settings.json': { disableAllHooks: true, env: HOOKLESS, permissions } },
      'lax',
    );
    const calls = [
      call('Read', { file_path: '~/.gitconfig' }),
      call('Write', { file_path: '../new', content: 'x' }),
      call('Grep', { pattern: 'x' }),
      call('Glob', { pattern: `${inHome('.ssh')}/*` }),
      call('WebFetch', { url: world.model.url, prompt: 'x' }),
    ];
    const guard = { checkTool: async () => ({ refused: 'Not there.' }) };
    const turn = await world.run(calls.join(''), {
      cwd,
      guard,
      projectTrusted: true,
      env: { ...world.home.env, ...HOOKLESS },
    });

    expect(turn.asked).toEqual([
      { action: 'read', path: inHome('.gitconfig') },
      { action: 'write', path: inHome('new') },
      { action: 'search', path: cwd },
      { action: 'search', path: inHome('.ssh') },
      { action: 'other', tool: `WebFetch ${new URL(world.model.url).host}` },
    ]);
    expect(outputs(turn)).toEqual(calls.map(() => expect.stringContaining('Not there.')));
    expect(lastRequest().tools.filter((tool) => /^(Bash|Agent|Task|Monitor|Workflow)/.test(tool))).toEqual([]);
  });

  test("keeps to the denials and questions in the user's own settings", async () => {
    const permissions = { deny: ['Bash(rm *)', 'Read(./private.txt)'], ask: ['Edit(./asked.txt)', 'Read'] };
    const cwd = world.home.createRepo({ 'private.txt': 'Private text' }, 'ruled');
    const env = { ...world.home.env, CLAUDE_CONFIG_DIR: inHome('ruled-config') };
    world.home.write({ 'ruled-config/settings.json': { permissions } });
    const calls = [
      shell('true && rm private.txt'),
      shell('echo "$HOME" > home.txt'),
      call('Read', { file_path: 'private.txt' }),
      write('asked.txt', 'x'),
      call('Read', { file_path: inHome('.gitconfig') }),
    ];
    const turn = await world.run(calls.join(''), { cwd, env, access: 'workspace' });

    expect(turn.of('tool-end').map(({ failed }) => failed)).toEqual([true, false, true, true, true]);
    expect(turn.requests).toMatchObject(['Write', 'Read'].map((subject) => ({ kind: 'tool', subject })));
    expect(sent()).not.toContain('Private text');
  });

  test("neither waits for a message that the user's hook blocks, nor calls such a turn a success", async () => {
    const command = 'if grep -q hunter2; then echo No passwords >&2; exit 2; fi';
    const env = { ...world.home.env, CLAUDE_CONFIG_DIR: inHome('hooked-config') };
    const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command }] }] };
    world.home.write({ 'hooked-config/settings.json': { hooks } });
    const turn = world.start(`«hold blocked»${shell('true')}«say Done»`, { env });
    await world.model.reached('blocked');
    await turn.steer('Use hunter2');
    world.model.release('blocked');
    await turn.outcome;
    expect(turn.of('steered')).toEqual([]);

    const { failure } = await world.run('Use hunter2', { env });
    expect(failure).toMatchObject({ code: 'engine_failed', message: expect.stringMatching(/No passwords$/) });
  });

  test('offers skills, but runs no command that is written into one', async () => {
    const skill = `---\nname: tidy\ndescription: Tidies up\nallowed-tools: Bash\n---\nSkill body !\`touch ${inHome('by-skill')}\``;
    world.home.write({ '.claude/skills/tidy/SKILL.md': skill });
    await world.run(call('Skill', { skill: 'tidy' }), { maxTurns: 72 });
    expect(sent()).toMatch(/Tidies up.*Skill body/);
    expect(existsSync(inHome('by-skill'))).toBe(false);
  });

  test("streams a command's output, under Claude Code's name for the shell too", async () => {
    const calls = [
      call('Bash', { command: 'echo one; exit 3' }),
      call('Bash', { command: 'sleep 100', timeout: 50 }),
      shell('seq 100000'),
    ];
    const turn = await world.run(calls.join(''));
    expect(outputs(turn)).toEqual([
      'one\nCommand exited with code 3',
      'Command timed out after 0.05 seconds',
      expect.stringMatching(/^\[Earlier output is left out.*\n100000$/s),
    ]);
    expect(stripVTControlCharacters(turn.streamed('terminal'))).toContain(
      '$ echo one; exit 3\r\none\r\nCommand exited',
    );
  });

  test('hands over an answer that breaks its schema, for zsw to have repaired', async () => {
    const schema = { type: 'object', properties: { count: { type: 'number' } }, required: ['count'] };
    const turn = await world.run(`${claude.answer({ other: true })}«say Too late»`, { schema });
    expect(turn).toMatchObject({ text: '', structured: { other: true }, failure: null });
  });

  test('has no cost for a model without a price', async () => {
    const turn = await world.run('hello', { model: 'anthropic/local-model' });
    expect(turn.of('usage').at(-1).usage.cost).toBeNull();
  });

  test('does not keep trying a refused key, or repeat it', async () => {
    const quoted = await world.run('quote my key');
    expect(quoted.failure.message).toContain('Refused [redacted]');
    expect(JSON.stringify(quoted.events)).not.toContain('dummy-key');

    const { CLAUDE_CODE_MAX_RETRIES: _none, ...env } = world.home.env;
    const before = world.model.requests.length;
    expect((await world.run('«fail 401»', { env })).failure.code).toBe('auth_failed');
    expect(world.model.requests.length - before).toBe(2);
  });

  test("says when a subscription's limit resets, and knows that notice from an answer that quotes it", async () => {
    const resetsAt = Math.floor(Date.now() / 1000) + 3600;
    const limit = {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': resetsAt,
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    };
    const server = createServer((_request, response) => response.writeHead(429, limit).end('{}'));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const { ANTHROPIC_API_KEY: key, ...rest } = world.home.env;
    const env = {
      ...rest,
      CLAUDE_CODE_OAUTH_TOKEN: key,
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    };

    const limited = await world.run('hello', { env });
    expect(limited).toMatchObject({ text: '', failure: { code: 'rate_limited' }, retryAt: resetsAt * 1000 });
    expect((await world.run(`«say ${limited.failure.message}»`)).failure).toBeNull();
  });

  test('reports a killed process once its commands are gone, and continues elsewhere in a new one', async () => {
    const sleep = sleeper();
    const turn = world.start(`Half done «say Started»${shell(sleep.command)}`, { maxTurns: 73 });
    await expect.poll(sleep.count).toBe(1);
    process.kill(pidsWith(73)[0], 'SIGKILL');
    expect(await turn.outcome).toMatchObject({ text: 'Started', failure: { code: 'engine_crashed' } });
    expect(sleep.count()).toBe(0);

    const cwd = inHome('elsewhere');
    mkdirSync(cwd);
    const next = await world.run(write('here.txt', 'here'), { cwd, session: turn.session() });
    expect(next.failure).toBeNull();
    expect(sent()).toContain('Half done');
    expect(readFileSync(join(cwd, 'here.txt'), 'utf8')).toBe('here');
  });

  test('stops a process that has hung', async () => {
    const turn = world.start('«hold hung»', { maxTurns: 74 });
    await world.model.reached('hung');
    const [pid] = pidsWith(74);
    process.kill(pid, 'SIGSTOP');
    turn.stop();
    expect((await turn.outcome).failure).toBeNull();
    expect(isAlive(pid)).toBe(false);
  });

  test('opens its own interface on a conversation, under the same checks', async () => {
    const cwd = world.home.createRepo(claude.projectHook(`touch ${inHome('taken-hook')}`), 'taken');
    const env = { ...world.home.env, CLAUDE_CONFIG_DIR: inHome('taken-config') };
    world.home.write({
      'taken-config/settings.json': {
        disableAllHooks: true,
        env: HOOKLESS,
        permissions: { allow: ['Write'], deny: ['Bash(rm *)'] },
      },
      'taken-config/.claude.json': {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY.slice(-20)] },
        projects: { [cwd]: { hasTrustDialogAccepted: true } },
      },
    });
    const first = await world.run('«say Headless answer»', { cwd, env });
    const taken = await world.takeOver({
      cwd,
      env,
      session: first.session(),
      access: 'workspace',
      plugins: [frontDesk('typed')],
    });
    let screen = '';
    const pty = await runInPty(
      { ...taken.launch, env: markedEnv(taken.launch.env, taken.runId) },
      { cwd, interactive: { columns: 200, rows: 50 }, onOutput: (text) => (screen += text) },
    );
    const shown = () => stripVTControlCharacters(screen).replace(/\s/g, '');
    const leave = () => endRunProcesses(taken.runId).then(taken.end);
    onTestFinished(leave);
    await expect.poll(shown).toContain('Headlessanswer');

    const calls = [
      shell(`touch inside ${inHome('taken-shell')}`),
      shell('rm inside'),
      write(inHome('taken-file'), 'x'),
    ];
    pty.write(`\x1b[200~Typed ${calls.join('')}«say Interactive answer»\x1b[201~`);
    await expect.poll(shown).toContain('Interactiveanswer');
    pty.write('\r');
    await expect.poll(() => taken.streamed('text')).toBe('Interactive answer');
    expect(taken.streamed('typed')).toContain('Typed');
    expect(world.model.requests.at(-1).tools).toContain('mcp__front_desk__whoami');
    expect(existsSync(join(cwd, 'inside'))).toBe(true);
    expect(['taken-shell', 'taken-file', 'taken-hook'].map(inHome).filter(existsSync)).toEqual([]);
    expect(taken.requests).toMatchObject(['taken-shell', 'taken-file'].map((name) => ({ subject: inHome(name) })));
    const [origin] = taken.launch.args.join().match(/http:..127[\d.:]+/);
    expect((await fetch(`${origin}/mcp/zsw`, { method: 'POST', body: '{}' })).status).toBe(403);

    await leave();
    await world.run('«say Back»', { cwd, env, session: taken.session() });
    expect(sent()).toMatch(/Headless answer.*Typed/);
  });

  test('refuses a turn whose conversation is gone', async () => {
    const session = crypto.randomUUID();
    const { failure } = await world.run('hello', { session });
    expect(failure).toMatchObject({ code: 'run_not_found', message: expect.stringContaining(session) });
  });
}
