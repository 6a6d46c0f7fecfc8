import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { HttpFailure } from '@zsw/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { endRunProcesses, markedEnv } from '../../packages/core/src/system/processes.ts';
import { runInPty } from '../../packages/core/src/system/pty.ts';
import { call, frontDesk } from '../support/engine.ts';
import { processes } from '../support/runs.ts';
import { conformance } from './conformance.ts';
import { OPENCODE, opencode } from './setups/opencode.ts';

const { shell, write } = opencode;

/** Takes the place of the model's next reply. */
let nextReply = null;

function script(request) {
  const reply = nextReply;
  nextReply = null;
  return reply?.(request);
}

function ownTests(world) {
  const run = (prompt, options?) => world().run(prompt, { access: 'workspace', ...options });
  const sent = () => JSON.stringify(world().model.requests.at(-1).body);
  const inHome = (name) => join(world().home.path, name);
  const delegate = (prompt) => call('task', { description: 'Help', subagent_type: 'general', prompt });
  /** The test model would end a directive at one inside it. */
  const nested = (directive) =>
    delegate('INNER').replace(
      'INNER',
      JSON.stringify(directive).slice(1, -1).replace('«', '\\u00ab').replace('»', '\\u00bb'),
    );

  test('agents that share the process keep their own model, instructions, tools and access', async () => {
    const before = world().model.requests.length;
    const [, priceless] = await Promise.all([
      run(`${shell('touch first')}«say Done»`, { instructions: 'Be first.', access: 'read-only' }),
      run(`${shell('touch second')}«say Done»`, { model: 'mock/m2', tools: { allow: null, deny: ['Glob'] } }),
    ]);
    const calls = world().model.requests.slice(before);
    const seen = calls.map(({ model, tools, body }) => [
      model,
      tools.includes('glob'),
      JSON.stringify(body).includes('Be first.'),
    ]);
    expect(new Set(seen.map(String))).toEqual(new Set(['m1,true,true', 'm2,false,false']));
    expect(['first', 'second'].filter((name) => existsSync(join(world().cwd, name)))).toEqual(['second']);
    expect(priceless.of('usage').map(({ usage }) => usage.cost)).toEqual([null, null]);
  });

  test('a task that starts with a slash goes to the model', async () => {
    expect(await run('/etc is a folder «say So it is»')).toMatchObject({ text: 'So it is', failure: null });
  });

  test("a command's output streams, and one that needs more asks to leave the sandbox, naming its folder", async () => {
    const [command, workdir] = ['touch let-out; echo out', world().home.path];
    const turn = await run(call('bash', { command, workdir, outside_sandbox: 'It must.' }), { decision: 'allow' });
    expect(turn.requests).toMatchObject([{ kind: 'command', subject: `cd '${workdir}' || exit\n${command}` }]);
    expect(existsSync(inHome('let-out'))).toBe(true);
    expect(turn.streamed('terminal')).toMatch(/\$ touch.*\r\nout\r\n/);
    expect(sent()).toContain('"required":["command"]');
  });

  test("the user's own rules for commands still hold", async () => {
    const turn = await run(`${shell('echo forbidden > forbidden')}«say Done»`);
    expect(turn.of('tool-end')).toMatchObject([{ failed: true }]);
    expect(existsSync(join(world().cwd, 'forbidden'))).toBe(false);
  });

  test('a turn ends though OpenCode loses requests to its own server', async () => {
    world().home.write({ lossy: '' });
    onTestFinished(() => rmSync(inHome('lossy')));
    const turn = await run(`${write(inHome('despite-loss'), 'x')}«say Done»`, { decision: 'allow' });
    expect(turn).toMatchObject({ text: 'Done', failure: null });
    expect(existsSync(inHome('despite-loss'))).toBe(true);
  });

  test('instructions and tool limits outlast a summary of the conversation', async () => {
    nextReply = () => {
      throw new HttpFailure(400, 'Your input exceeds the context window of this model.');
    };
    const turn = await run('Too long', { instructions: 'Be brief.', tools: { allow: null, deny: ['Glob'] } });
    expect(turn.failure).toBeNull();
    expect(turn.streamed('notice')).toContain('summarized');
    expect(sent()).toMatch(/Be brief\..*Continue if you have next steps/);
    expect(world().model.requests.at(-1).tools).not.toContain('glob');
  });

  test('a long wait that the provider names is left to zsw', async () => {
    nextReply = () => {
      throw new HttpFailure(429, 'Rate limit reached', { headers: { 'retry-after': 3600 } });
    };
    const inAnHour = Date.now() + 3_600_000;
    const turn = await run('«say Later»');
    expect(turn.failure).toMatchObject({ code: 'rate_limited' });
    expect(turn.retryAt).toBeGreaterThanOrEqual(inAnHour);
    expect(await run('Go on «say Back»', { session: turn.session() })).toMatchObject({ text: 'Back', failure: null });
  });

  test('every file of a patch is checked', async () => {
    const patchText = '*** Begin Patch\n*** Add File: fine\n+x\n*** Add File: ../patched\n+x\n*** End Patch';
    const turn = await run(`${call('apply_patch', { patchText })}«say Done»`, { model: 'mock/gpt-5-codex' });
    expect(turn.requests).toMatchObject([{ kind: 'write', subject: inHome('patched') }]);
    expect(existsSync(inHome('patched'))).toBe(false);
  });

  test('a subagent works under the same guard, and counts towards usage', async () => {
    const file = inHome('by-subagent');
    const turn = await run(`${nested(write(file, 'x'))}«say Done»`, { decision: 'allow' });
    expect(turn).toMatchObject({ text: 'Done', requests: [{ kind: 'write', subject: file }] });
    expect(readFileSync(file, 'utf8')).toBe('x');
    expect(turn.of('usage')).toHaveLength(4);
  });

  test('a credential is read neither by a tool nor by naming it to a subagent', async () => {
    world().home.write({ '.ssh/id': 'private-key-material' });
    const before = world().model.requests.length;
    const turn = await run(`${call('read', { filePath: inHome('.ssh/id') })}${delegate('See @~/.ssh/id')}«say Done»`);
    expect(turn.requests.map(({ kind }) => kind)).toEqual(['read', 'read']);
    expect(JSON.stringify(world().model.requests.slice(before))).not.toContain('private-key-material');
  });

  test("a fork works in its own worktree or not at all, and reads an untrusted project's AGENTS.md", async () => {
    const { home, cwd: checkout } = world();
    const fork = { session: (await run('«say Noted»')).session(), fork: true };
    const cwd = inHome('worktree');
    home.git(checkout, 'worktree', 'add', '--detach', cwd);
    home.write({ 'worktree/AGENTS.md': 'Indent with tabs.' });
    expect(await run(`${write('forked', 'x')}«say Done»`, { ...fork, cwd })).toMatchObject({ failure: null });
    expect(existsSync(join(cwd, 'forked'))).toBe(true);
    expect(sent()).toContain('Indent with tabs.');
    const astray = await run('«say Done»', { ...fork, cwd: home.createRepo(undefined, 'other') });
    expect(astray.failure).toMatchObject({ code: 'not_supported' });
  });

  test('its own interface keeps to the access level, and a later turn knows what was typed there', async () => {
    const { cwd, model } = world();
    const session = (await run('«say Headless answer»', { model: 'mock/m2' })).session();
    const taken = await world().takeOver({ session, access: 'workspace', plugins: [frontDesk('typed')] });
    let screen = '';
    const pty = await runInPty(
      { ...taken.launch, env: markedEnv(taken.launch.env, taken.runId) },
      { cwd, interactive: { columns: 300, rows: 50 }, onOutput: (text) => (screen += text) },
    );
    const leave = () => endRunProcesses(taken.runId).then(taken.end);
    onTestFinished(leave);
    const shows = (text) =>
      expect.poll(() => stripVTControlCharacters(screen).replace(/\s/g, ''), { timeout: 60_000 }).toContain(text);
    await shows('Headlessanswer');
    pty.write(`\x1b[200~Typed ${shell('touch typed ../typed')}${write('../by-typing', 'x')}«hold typed»\x1b[201~`);
    await shows('holdtyped');
    pty.write('\r');
    await model.reached('typed');
    expect(model.requests.at(-1).model).toBe('m2');
    expect(model.requests.at(-1).tools).toContain('mcp__front_desk__whoami');
    expect(['project/typed', 'typed', 'by-typing'].map(inHome).map(existsSync)).toEqual([true, false, false]);
    expect(taken.requests).toMatchObject(
      ['typed', 'by-typing'].map((name) => ({ kind: 'write', subject: inHome(name) })),
    );

    await leave();
    expect(await run('«say Back»', { session })).toMatchObject({ text: 'Back', failure: null });
    expect(sent()).toMatch(/Headless answer.*Typed/);
  }, 120_000);

  test('a crash ends the turn as one to try again', async () => {
    const turn = world().start('«hold crash»');
    await world().model.reached('crash');
    for (const { pid, parent, command } of processes()) {
      if (parent === process.pid && command.startsWith(OPENCODE)) process.kill(pid, 'SIGKILL');
    }
    expect((await turn.outcome).failure).toMatchObject({ code: 'engine_crashed' });
  });

  test('without the plugin, no prompt is sent', async () => {
    const before = world().model.requests.length;
    const turn = await run('«say Unguarded»', { env: { ...world().home.env, OPENCODE_PURE: '1' } });
    expect(turn.failure).toMatchObject({
      code: 'engine_probe_failed',
      remedy: expect.stringContaining('OPENCODE_PURE'),
    });
    expect(world().model.requests).toHaveLength(before);
  });
}

conformance(opencode, ownTests, { script });
