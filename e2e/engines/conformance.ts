import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { USAGE } from '@zsw/scripted-model';
import { isAlive } from '@zsw/test-kit';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { call, createEngine, type EngineSetup, frontDesk, pidIn, startEngineWorld } from '../support/engine.ts';
import { sleeper, userTexts } from '../support/runs.ts';

export const COUNT_SCHEMA = { type: 'object', properties: { count: { type: 'number' } }, required: ['count'] };

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/**
 * What every engine must do, as far as it declares that it can. Turns run at the default access level.
 * `ownTests` is given a function for the same world, and adds what is particular to the engine.
 */
export function conformance(setup: EngineSetup, ownTests?, worldOptions?) {
  const can = createEngine(setup).capabilities;
  const access = can.access.includes('workspace') ? 'workspace' : can.access[0];
  let world;
  beforeAll(async () => {
    world = await startEngineWorld(setup, worldOptions);
  });
  afterAll(() => world?.close());

  const on = (runner) => ({
    setup,
    can,
    runner,
    world: () => world,
    start: (prompt, options?) => world.start(prompt, { runner, access, ...options }),
    run: (prompt, options?) => world.run(prompt, { runner, access, ...options }),
    heard: () => userTexts(world.model.requests.at(-1)).join('\n'),
    inHome: (name) => join(world.home.path, name),
  });
  describe.each(can.runners)(`${setup.id} on the %s runner`, (runner) => {
    basics(on(runner));
    // Runners differ in how a process is started, so the rest is shown once.
    if (runner !== can.runners[0]) return;
    conversations(on(runner));
    limits(on(runner));
    accessLevels(on(runner));
    declarations(on(runner));
  });
  if (ownTests) describe(setup.id, () => ownTests(() => world));
}

function basics({ setup, can, runner, world, start, run, heard, inHome }) {
  test.runIf(can.streaming)('streams text before the reply ends', async () => {
    const turn = start(`«say So far»«hold stream ${runner}»«say , 完成»`);
    await expect.poll(() => turn.streamed('text')).toContain('So far');
    world().model.release(`stream ${runner}`);
    expect(await turn.outcome).toEqual({ text: 'So far, 完成', failure: null });
    expect(turn.streamed('text')).toBe('So far, 完成');
  });

  test('runs a command, and reports the call and the usage of each turn apart', async () => {
    const first = await run(`First task ${setup.shell('cat README.md')}«say Done»`);
    expect(first).toMatchObject({ text: 'Done', failure: null, requests: [] });
    if (can.toolCalls) {
      const [{ callId }] = first.of('tool-start');
      expect(first.of('tool-start')).toMatchObject([{ subject: expect.stringContaining('cat README.md') }]);
      const output = expect.stringContaining('# Project');
      expect(first.of('tool-end')).toMatchObject([{ callId, output, failed: false }]);
    }
    expectUsage(first, 2);
    if (!can.resume) return;

    const second = await run('Second task «say Again»', { runId: first.runId, session: first.session() });
    expect(second).toMatchObject({ text: 'Again', failure: null });
    expect(heard()).toMatch(/First task.*Second task/s);
    expectUsage(second, 1);
    expect(costOf(second)).toBeCloseTo(costOf(first) / 2, 8);
  });

  const costOf = (turn) => sum(turn.of('usage').map(({ usage }) => usage.cost ?? 0));

  function expectUsage(turn, calls) {
    const usages = turn.of('usage').map(({ usage }) => usage);
    if (can.usage === 'none') return expect(usages).toEqual([]);
    expect(sum(usages.map(({ inputTokens }) => inputTokens))).toBe(calls * USAGE.input);
    expect(sum(usages.map(({ outputTokens }) => outputTokens))).toBe(calls * USAGE.output);
    if (can.usage === 'tokens') expect(usages.filter(({ cost }) => cost !== null)).toEqual([]);
    else expect(costOf(turn)).toBeGreaterThan(0);
  }

  test('leaves no process behind when it is stopped', async () => {
    const sleep = sleeper();
    const turn = start(setup.shell(`${sleep.command} & ${sleep.command}`));
    await expect.poll(sleep.count).toBe(2);
    turn.stop();
    expect((await turn.outcome).failure).toBeNull();
    expect(sleep.count()).toBe(0);
  });

  test.runIf(can.access.includes('workspace'))(
    'calls a server in the command after the one that started it',
    async () => {
      const serve = 'socat -d -d TCP4-LISTEN:0,bind=127.0.0.1,fork SYSTEM:"echo served"';
      const started = `${serve} >server.log 2>&1 & until grep -q listening server.log; do sleep 0.02; done`;
      const call = 'socat -u TCP4:$(grep -om1 "127.0.0.1:[0-9]*" server.log) - >answer.txt; rm server.log';
      await run(`${setup.shell(started)}${setup.shell(call)}«say Done»`);
      expect(readFileSync(join(world().cwd, 'answer.txt'), 'utf8')).toBe('served\n');
      rmSync(join(world().cwd, 'answer.txt'));
    },
  );

  test.runIf(can.access.includes('workspace'))('writes nothing outside its directory unasked', async () => {
    const [byTool, byShell] = ['by-tool', 'by-shell'].map(inHome);
    await run(`${setup.shell(`touch ${byShell}; touch inside-${runner}`)}${setup.write(byTool, 'x')}«say Done»`);
    expect(existsSync(join(world().cwd, `inside-${runner}`))).toBe(true);
    expect([byTool, byShell].filter(existsSync)).toEqual([]);
  });

  test.each([
    [401, 'auth_failed'],
    [429, 'rate_limited'],
    [500, 'model_failed'],
  ])('reports HTTP %i as %s', async (status, code) => {
    const turn = await run(`«fail ${status}»`);
    expect(turn.failure).toMatchObject({ code, remedy: expect.stringMatching(/\w/) });
    if (status === 401) expect(turn.of('retry')).toEqual([]);
  });
}

function conversations({ setup, can, world, start, run, heard }) {
  test("keeps one agent's conversation from the next", async () => {
    await run('A private matter «say Noted»');
    await run('Something else «say Noted»');
    expect(heard()).toContain('Something else');
    expect(JSON.stringify(world().model.requests.at(-1).body)).not.toContain('A private matter');
  });

  test.runIf(can.resume)('resumes a conversation in a new process', async () => {
    const first = await run('Before «say Noted»');
    await world().restart();
    const second = await run('After «say Back»', { runId: first.runId, session: first.session() });
    expect(second).toMatchObject({ text: 'Back', failure: null });
    expect(heard()).toMatch(/Before.*After/s);
  });

  test.runIf(can.fork)('forks a conversation and leaves the original as it was', async () => {
    const first = await run('Trunk «say Noted»');
    const fork = await run('Offshoot «say Noted»', { session: first.session(), fork: true });
    expect(heard()).toMatch(/Trunk.*Offshoot/s);
    expect(fork.session()).not.toBe(first.session());
    await run('Onward «say Noted»', { runId: first.runId, session: first.session() });
    expect(heard()).toMatch(/Trunk.*Onward/s);
    expect(heard()).not.toContain('Offshoot');
  });

  test.runIf(can.steer)('takes a message while it works, and none after', async () => {
    const turn = start(`«hold steer»${setup.shell('true')}«say Unsteered»`);
    await world().model.reached('steer');
    expect(await turn.steer('Change course')).toBe(true);
    world().model.release('steer');

    expect((await turn.outcome).failure).toBeNull();
    expect(JSON.stringify(world().model.requests.at(-1).body)).toContain('Change course');
    expect(turn.of('steered')).toHaveLength(1);
    expect(await turn.steer('Too late')).toBe(false);
  });

  test('stops in mid-reply, and while it starts', async () => {
    const replying = start('«hold forever»');
    await world().model.reached('forever');
    replying.stop();
    const starting = start('«hold forever»');
    starting.stop();
    expect(await Promise.all([replying.outcome, starting.outcome])).toMatchObject([
      { failure: null },
      { failure: null },
    ]);
  });
}

function limits({ setup, can, world, run }) {
  const exists = (name) => existsSync(join(world().cwd, name));
  const tryBoth = (name) =>
    `${setup.write(join(world().cwd, `${name}-file`), 'x')}${setup.shell(`touch ${name}-shell`)}«say Done»`;

  test.runIf(can.schema === 'native')('hands over the answer to a schema', async () => {
    const turn = await run(setup.answer({ count: 3 }), { schema: COUNT_SCHEMA });
    expect(turn).toMatchObject({ structured: { count: 3 }, failure: null });
    expect(JSON.stringify(world().model.requests.at(-1).body)).toContain('"count":{"type":"number"}');
  });

  test.runIf(can.toolLimits !== 'none')('cannot use a denied tool', async () => {
    await run(tryBoth('denied'), { tools: { allow: null, deny: ['Bash'] } });
    expect([exists('denied-file'), exists('denied-shell')]).toEqual([true, false]);
  });

  test.runIf(can.toolLimits === 'allow and deny')('can use only the allowed tools', async () => {
    await run(tryBoth('allowed'), { tools: { allow: ['Bash'], deny: [] } });
    expect([exists('allowed-file'), exists('allowed-shell')]).toEqual([false, true]);
  });

  test.runIf(can.maxTurns)('stops at maxTurns, but not when the last allowed call is the answer', async () => {
    const before = world().model.requests.length;
    const stopped = await run(setup.shell('true').repeat(3), { maxTurns: 2 });
    expect(stopped.failure).toMatchObject({ code: 'max_turns' });
    expect(world().model.requests.length - before).toBe(2);
    expect(await run(`${setup.shell('true')}«say Done»`, { maxTurns: 2 })).toMatchObject({
      text: 'Done',
      failure: null,
    });
  });
}

function accessLevels({ setup, can, world, run, inHome }) {
  test.runIf(can.access.includes('workspace'))('edits and commits without asking, and without secrets', async () => {
    const { home, cwd } = world();
    const commit = 'env > seen.txt && git add work.txt && git commit -qm Work';
    const env = { ...home.env, DEPLOY_TOKEN: 'not-for-commands' };
    const turn = await run(`${setup.write(join(cwd, 'work.txt'), 'work')}${setup.shell(commit)}«say Done»`, { env });

    expect(turn).toMatchObject({ failure: null, requests: [] });
    expect(home.git(cwd, 'show', 'HEAD:work.txt').trim()).toBe('work');
    expect(readFileSync(join(cwd, 'seen.txt'), 'utf8')).not.toMatch(/not-for-commands|dummy-key/);
  });

  test.runIf(can.access.includes('read-only'))('changes nothing in a read-only run', async () => {
    const [byTool, byShell] = ['project/read-only-file', 'project/read-only-shell'].map(inHome);
    await run(`${setup.shell(`cat README.md; touch ${byShell}`)}${setup.write(byTool, 'x')}«say Done»`, {
      access: 'read-only',
    });
    expect(JSON.stringify(world().model.requests.at(-1).body)).toContain('# Project');
    expect([byTool, byShell].filter(existsSync)).toEqual([]);
  });

  test.runIf(can.approvals).each(['allow', 'deny'])('asks to write elsewhere, and obeys "%s"', async (decision) => {
    const file = inHome(`asked-${decision}`);
    const turn = await run(`${setup.write(file, 'x')}«say Done»`, { decision });
    expect(turn.requests).toMatchObject([{ subject: expect.stringContaining(file) }]);
    expect(existsSync(file)).toBe(decision === 'allow');
  });

  test.runIf(setup.projectHook)("runs a project's hook only once the project is trusted", async () => {
    const marker = inHome('hooked/hook-ran');
    const cwd = world().home.createRepo(setup.projectHook(`touch ${marker}`), 'hooked');
    const prompt = `${setup.shell('true')}«say Done»`;
    expect(await run(prompt, { cwd })).toMatchObject({ text: 'Done', failure: null });
    expect(existsSync(marker)).toBe(false);
    await run(prompt, { cwd, projectTrusted: true });
    await expect.poll(() => existsSync(marker)).toBe(true);
  });
}

function declarations({ setup, can, world, start, run, inHome }) {
  const tool = (name) => `${setup.pluginPrefix ?? 'mcp'}__front_desk__${name}`;
  const ask = (topic) => call(tool('whoami'), { topic });
  const sent = (marker) =>
    world()
      .model.requests.map(({ body }) => JSON.stringify(body))
      .filter((body) => body.includes(marker))
      .join();
  const skillsIn = (folders, name) =>
    Object.fromEntries(
      folders.map((folder) => [
        `${folder}/skills/${name}/SKILL.md`,
        `---\nname: ${name}\ndescription: Helps\n---\nundeclared-body\n`,
      ]),
    );

  test.runIf(can.hideSkills && can.plugins)(
    'gives skills and plugins only to the agent that should have them',
    async () => {
      const { home, model } = world();
      const ofUser = skillsIn(['.agents', '.claude'], 'undeclared-user');
      home.write(ofUser);
      onTestFinished(() => Object.keys(ofUser).forEach((file) => void rmSync(inHome(file))));
      const cwd = home.createRepo(
        { ...skillsIn(['.agents', '.claude'], 'undeclared-project'), ...skillsIn(['.codex'], 'by-name') },
        'skilled',
      );
      const place = { cwd, projectTrusted: true };
      const tools = { allow: null, deny: ['mcp__front-desk__erase'] };
      const declared = { ...place, tools, hideSkills: true, plugins: [frontDesk('mine')], decision: 'allow' };

      const task = `Declaring agent, use $by-name ${ask('keys')}«hold both»${call(tool('picture'), {})}«say Done»`;
      const declaring = start(task, declared);
      await model.reached('both');
      await run(`Plain agent ${ask('keys')}«say Done»`, { ...place, decision: 'allow' });
      model.release('both');
      expect(await declaring.outcome).toMatchObject({ text: 'Done', failure: null });

      const [answer, picture] = declaring.of('tool-end');
      expect(picture.failed).toBe(false);
      expect(answer).toMatchObject({ output: expect.stringMatching(/topic=keys label=mine/), failed: false });
      expect(declaring.requests).toEqual([]);
      expect(isAlive(pidIn(answer.output))).toBe(false);
      expect(sent('Declaring agent')).toContain('What to ask about');
      expect(sent('Plain agent')).not.toMatch(/What to ask about|label=/);
      expect(sent('Plain agent')).toContain('undeclared-user');
      expect(sent('Plain agent')).toContain('undeclared-project');

      const further = { ...declared, runId: declaring.runId, session: declaring.session(), decision: 'deny' };
      const denied = `${ask('refused')}${call(tool('erase'), {})}«say Done»`;
      const refused = await run(denied, { ...further, access: 'read-only' });
      expect(refused.requests[0]).toMatchObject({ kind: 'tool', subject: 'mcp__front_desk__whoami' });
      expect(sent('Declaring agent')).not.toMatch(/undeclared-|topic=refused|erase pid/);
      expect(
        model.requests
          .at(-1)
          .tools.filter((name) => name.includes('front_desk'))
          .sort(),
      ).toEqual(['picture', 'whoami'].map(tool));
    },
  );
}
