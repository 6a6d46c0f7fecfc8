import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sleeper } from '../support/runs.ts';
import { scriptOf, sharedWorkflowWorlds, taskOf, workflowWorld } from './support.ts';

const sharedWorld = sharedWorkflowWorlds();

const jsonOf = (report) => JSON.parse(report.slice(report.lastIndexOf('```json\n') + 8, -4));

test('a script runs its agents by phase, and leaves a result, a log and a report', async () => {
  const { launch, wait, recordWhere, agentsOf, logOf, model } = await sharedWorld();
  const id = await launch(
    `phase('Look')
    const seen = await parallel(args.names.map((name) => () => agent('«hold look»«say saw ' + name + '»', { label: name })))
    log('looked')
    phase('Sum | up')
    return { final: await agent('«say ' + seen.join(', ') + '»'), sections: [{ title: 'Notes', body: run.task }], rounds: 1 }`,
    { args: { names: ['a', 'b', 'c'] }, task: 'Look around', limits: { maxConcurrent: 2 } },
  );
  const working = await recordWhere(id, (run) => run.phases?.[0]?.running === 2);
  expect(working.phases).toEqual([{ title: 'Look', total: 3, running: 2, done: 0, failed: 0 }]);
  model.release('look');

  const run = await wait(id);
  expect(run).toMatchObject({ status: 'closed', failure: null, agents: { total: 4, done: 4, failed: 0, reused: 0 } });
  expect(run.structured.final).toBe('saw a, saw b, saw c');
  expect(run.usage.totalTokens).toBe(440);
  expect((await agentsOf(id)).map(({ phase }) => phase)).toEqual(['Look', 'Look', 'Look', 'Sum | up']);
  expect(await logOf(id)).toEqual(['looked']);
  expect(run.output).toMatch(
    /^# zsw · test\n[\s\S]*## Notes\n\nLook around[\s\S]*\| Sum \\\| up \|[\s\S]*## Conclusion\n\nsaw a/,
  );
  const json = jsonOf(run.output);
  expect(json).toMatchObject({ ok: true, status: 'ok', task: 'Look around', model: 'mock/m1', rounds: 1 });
  expect(json.phases[1]).toMatchObject({ phase: 'Look', label: 'b', ok: true, response: 'saw b' });
});

test('failed agents give the script null, and the run says which failed and why', async () => {
  const { runScript } = await sharedWorld();
  const run = await runScript(`return parallel([
    () => agent('«say fine»'),
    () => agent('«fail 400»', { label: 'doomed' }),
    () => agent('x', { model: 'no-such-model' }),
    () => agent('x', { agentType: 'nobody' }),
    () => agent(''),
  ])`);
  expect(run).toMatchObject({ status: 'closed', structured: ['fine', null, null, null, null], agents: { failed: 4 } });
  expect(run.failure.message).toMatch(/^4 of 5 agents failed. The first to fail was doomed: .*400/);
  expect(run.output).toContain('- Status: partly failed');
});

test('a script that throws names its line, and one that fails on purpose keeps its result', async () => {
  const { runScript } = await sharedWorld();
  const mistake = await runScript('const found = null\nreturn found.length');
  expect(mistake.status).toBe('error');
  expect(mistake.failure.message).toMatch(/^TypeError: .*length.* \(.*script-1\.js:3\)$/);
  const refused = await runScript("\n\nawait agent('x', { agentType: '/etc/passwd' })");
  expect(refused.failure.message).toMatch(/agentType is a path.*script-2\.js:4\)$/);

  const verdict = await runScript("throw Object.assign(new Error('Still broken.'), { result: { final: 'Two left' } })");
  expect(verdict).toMatchObject({
    status: 'error',
    failure: { message: 'Still broken.' },
    structured: { final: 'Two left' },
  });
  expect(jsonOf(verdict.output)).toMatchObject({
    ok: false,
    status: 'failed',
    error: 'Still broken.',
    final: 'Two left',
  });
});

test('a start that cannot be met leaves nothing behind', async () => {
  const { launch, call, home } = await sharedWorld();
  await expect(launch('', { model: 'nope' })).rejects.toMatchObject({ code: 'model_not_found' });
  await expect(launch('', { cwd: home.path, worktree: true })).rejects.toMatchObject({ code: 'not_a_repository' });
  await expect(launch('', { from: 'wf-00000000' })).rejects.toMatchObject({ code: 'run_not_found' });
  await expect(launch('return (')).rejects.toMatchObject({ code: 'invalid_script' });
  expect((await call('runs.list', {})).runs).toEqual([]);
});

test('cancelling ends working agents and commands, and starts none of a long queue', async () => {
  const { launch, call, agentsOf, model, recordWhere } = await sharedWorld();
  const sleep = sleeper();
  const id = await launch(
    `await Promise.all([exec('${sleep.command}'), ...Array.from({ length: 3000 }, (_, n) => agent('«hold never»' + n))])`,
    { limits: { maxConcurrent: 1 } },
  );
  await model.reached('never');
  await recordWhere(id, (run) => run.agents?.total === 3000);
  await expect.poll(sleep.count).toBe(1);

  const { run } = await call('runs.cancel', { id });
  expect(run).toMatchObject({ status: 'cancelled', agents: { failed: 0 } });
  expect(sleep.count()).toBe(0);
  expect(new Set((await agentsOf(id)).map(({ status }) => status))).toEqual(new Set(['cancelled']));
  expect(model.requests).toHaveLength(1);
  expect(jsonOf((await call('runs.get', { id })).output)).toMatchObject({
    status: 'aborted',
    abortedAtPhase: 'Agents',
  });
});

test('the loser of a race is stopped, and a time limit ends a run', async () => {
  const { runScript, agentsOf } = await sharedWorld();
  const race = await runScript("return Promise.race([agent('«hold never»'), agent('«say quick»')])");
  expect(race).toMatchObject({ status: 'closed', structured: 'quick', agents: { failed: 0 } });
  expect((await agentsOf(race.id)).map(({ status }) => status)).toEqual(['cancelled', 'closed']);

  const slow = "return agent('«hold never»')";
  expect(await runScript(slow, { timeoutMs: 200 })).toMatchObject({
    status: 'timeout',
    failure: { code: 'timed_out' },
  });
  expect(await runScript(slow, { agentTimeoutMs: 200 })).toMatchObject({ status: 'closed', agents: { failed: 1 } });
});

test("a call's model beats its agent file's, which beats the run's, and access can only be lowered", async () => {
  const files = { '.claude/agents/frugal.md': '---\nname: frugal\ndescription: d\nmodel: mock/m1\n---\nBe brief.' };
  const { runScript, agentsOf } = await sharedWorld({ files });
  const run = await runScript(
    `await agent('a', { access: 'full' })
    await agent('b', { agentType: 'frugal', access: 'read-only' })
    await agent('c', { agentType: 'frugal', model: 'mock/m2' })`,
    { model: 'mock/m2' },
  );
  expect((await agentsOf(run.id)).map(({ model, access }) => `${model} ${access}`)).toEqual([
    'mock/m2 workspace',
    'mock/m1 read-only',
    'mock/m2 workspace',
  ]);
});

test("exec runs under the run's access, ask waits for an answer, and artifacts are kept", async () => {
  const { launch, wait, call, recordWhere, home, repo } = await sharedWorld();
  const id = await launch(`
    const name = await ask('Which name?')
    const made = await exec('echo ' + name + ' | tee made.txt; exit 3')
    const outside = await exec('touch ../outside.txt')
    const escaped = await artifact('../zsw.db', '').catch((error) => error.code)
    await artifact('notes/name.md', name)
    return [made, outside.exitCode > 0, escaped, await ask('Ship it?', { signOff: true })]`);
  const asking = await recordWhere(id, (run) => run.requests.length > 0);
  expect(asking).toMatchObject({ waitingFor: 'answer', requests: [{ kind: 'question', subject: 'Which name?' }] });
  await call('access.answer', { id, answer: { decision: 'text', text: 'ada' } });
  await recordWhere(id, (run) => run.requests[0]?.kind === 'sign-off');
  await call('access.answer', { id, answer: { decision: 'deny' } });

  expect((await wait(id)).structured).toEqual([
    { exitCode: 3, output: 'ada\n', truncated: false },
    true,
    'invalid_input',
    false,
  ]);
  expect(readFileSync(join(repo, 'made.txt'), 'utf8')).toBe('ada\n');
  expect(existsSync(join(home.path, 'outside.txt'))).toBe(false);
  expect(await call('workflows.artifacts', { id })).toMatchObject([{ name: 'notes/name.md', bytes: 3 }]);
  expect(await call('workflows.artifact', { id, name: 'notes/name.md' })).toEqual({ text: 'ada', image: null });
});

test("a run in a worktree merges its isolated agents' patches into one, and leaves the checkout alone", async () => {
  const { runScript, call, repo, home } = await sharedWorld();
  const run = await runScript(
    `const write = (file, text) => () => agent('«run echo ' + text + ' > ' + file + '»', { isolation: 'worktree', details: true })
    const done = await parallel([write('a.txt', 'one'), write('b.txt', 'two'), write('a.txt', 'three')])
    const { applied, rejected } = await applyPatches(done.map(({ id }) => id))
    await agent('«run cat a.txt b.txt > both.txt»')
    return [done[0].patch.files, applied.length, rejected.map(({ reason, files }) => [reason, files])]`,
    { worktree: true },
  );
  expect(run).toMatchObject({ structured: [1, 2, [['conflict', ['a.txt']]]], patch: { files: 3, state: 'pending' } });
  expect(run.output).toMatch(/## Patches that are not applied\n\n- (sa-\w+): `zsw diff --id \1`\n\n/);
  expect(home.git(repo, 'status', '--porcelain')).toBe('');
  await call('patches.apply', { ids: [run.id] });
  expect(readFileSync(join(repo, 'both.txt'), 'utf8')).toBe('one\ntwo\n');
});

test('agents in a worktree are told where the uncommitted work is, and a rerun reuses them', async () => {
  const { runScript, run, model, repo, home } = await sharedWorld();
  writeFileSync(join(repo, 'draft.txt'), 'Not committed');
  const body = "return agent('Review')";
  const first = await runScript(body, { worktree: true });
  await runScript(body, { worktree: true, from: first.id });
  await run('Review', { worktree: true });

  const named = model.requests.map(({ messages }) => messages[0].text.match(/in the commit (\w+)/)[1]);
  const [pins] = globSync(join(home.path, `.zsw/state/repositories/*/refs/zsw/${first.id}`));
  const held = named.map((commit) => home.git(pins, 'show', '--format=', '--name-only', commit));
  expect(held).toEqual(['draft.txt\n', 'draft.txt\n']);
});

test('a dry run needs no model, changes nothing, and reaches the later steps', async () => {
  const { runScript, repo, logOf } = await workflowWorld({ withModel: false });
  const run = await runScript(
    `const schema = { type: 'object', properties: { bugs: { type: 'array', items: { properties: { level: { enum: ['high', 'low'] } } } } } }
    const { bugs } = await agent('Find bugs in: ' + args, { schema })
    await pipeline(bugs, (bug) => agent('Fix it', { label: 'fixer' }), () => exec('touch ran'))
    return [bugs, await ask('Ship?', { signOff: true })]`,
    { dryRun: true },
  );
  expect(run).toMatchObject({
    status: 'closed',
    structured: [[{ level: 'high' }], true],
    agents: { total: 2, done: 2 },
  });
  expect(existsSync(join(repo, 'ran'))).toBe(false);
  const log = await logOf(run.id);
  expect(log).toContain('Would run: touch ran');
  expect(log[0]).toMatch(/^A prompt seems to lack a value: "Find bugs in: undefined"/);

  const endless = await runScript("while (await agent('Is there more?'));", {
    dryRun: true,
    limits: { maxAgents: 30 },
  });
  expect(endless.failure.message).toMatch(/limit of 30 agents/);
  expect(endless.sizeWarning).toBe('This is a large run: over 25 agents.');
});

test('a called workflow shares the limits, and has its own phases and arguments', async () => {
  const files = {
    '.claude/workflows/inner.js': scriptOf("phase('Work')\nreturn agent('«say ' + args + '»')", 'inner'),
  };
  const { runScript, model } = await sharedWorld({ files });
  const run = await runScript("return [await workflow('inner', 'in'), await agent('«say ' + args + '»')]", {
    task: 'out',
  });
  expect(run.structured).toEqual(['in', 'out']);
  expect(run.phases.map(({ title, done }) => [title, done])).toEqual([
    ['inner: Work', 1],
    ['Agents', 1],
  ]);
  expect(model.requests.map(taskOf)).toEqual(['«say in»', '«say out»']);
});
