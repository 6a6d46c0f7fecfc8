import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HttpFailure } from '@zsw/scripted-model';
import { expect, test } from 'vitest';
import { sharedWorkflowWorlds, taskOf, workflowWorld } from './support.ts';

const sharedWorld = sharedWorkflowWorlds();

/** A world whose model refuses the tasks in `broken`, until they are taken out. */
async function worldWithFailures(tasks = [], makeWorld = sharedWorld) {
  const broken = new Set(tasks);
  function script(request) {
    const task = taskOf(request);
    if (broken.has(task)) throw new HttpFailure(400);
    if (!task.includes('«')) return [{ text: `did ${task}` }];
  }
  const world = await makeWorld({ script });
  /** The tasks of the model calls made since the last look. */
  const newCalls = () => world.model.requests.splice(0).map(taskOf);
  return { ...world, broken, newCalls };
}

test('two failures among a hundred agents resume with exactly two calls, from the frozen script', async () => {
  const { runScript, resume, broken, newCalls, agentsOf, logOf, home } = await worldWithFailures(['3', '71']);
  const first = await runScript(
    "log('begun')\nreturn parallel(Array.from({ length: 100 }, (_, n) => () => agent(String(n))))",
  );
  expect(first.agents).toEqual({ total: 100, done: 98, failed: 2, reused: 0 });
  expect(newCalls()).toHaveLength(100);

  broken.clear();
  rmSync(join(home.path, 'script-1.js'));
  const second = await resume(first.id);
  expect(newCalls().sort()).toEqual(['3', '71']);
  expect(second).toMatchObject({ failure: null, agents: { total: 100, done: 100, failed: 0, reused: 98 } });
  expect(second.structured).toEqual(Array.from({ length: 100 }, (_, n) => `did ${n}`));
  expect(await agentsOf(first.id)).toHaveLength(100);
  expect((await logOf(first.id)).filter((line) => line === 'begun')).toHaveLength(1);

  expect(await resume(first.id)).toEqual(second);
  expect(newCalls()).toEqual([]);
});

test('a race between a command and timers comes out the same in a replay', async () => {
  const { runScript, resume } = await sharedWorld();
  const first = await runScript(`
    let ticks = 0, isDone = false
    exec('touch made').then(() => { isDone = true })
    for (; !isDone; ticks++) await new Promise((wake) => setTimeout(wake, 1))
    throw Object.assign(new Error('stop'), { result: ticks })`);
  expect(first.structured).toBeGreaterThan(0);
  expect((await resume(first.id)).structured).toBe(first.structured);
});

test('a resume that raises maxConcurrent does so for commands too', async () => {
  const { launch, resume } = await sharedWorld();
  const body = "await Promise.all([exec('until test -f go; do sleep 0.02; done'), exec('touch go')])";
  const id = await launch(body, { limits: { maxConcurrent: 1 } });
  expect((await resume(id, { maxConcurrent: 2 })).status).toBe('closed');
});

test('a new run reuses nothing unless asked', async () => {
  const { runScript, newCalls } = await worldWithFailures();
  const body = "await agent('same'); await agent(args); throw new Error('stop')";
  await runScript(body, { args: 'A' });
  expect(newCalls()).toEqual(['same', 'A']);
  expect((await runScript(body, { args: 'B' })).agents.reused).toBe(0);
  expect(newCalls()).toEqual(['same', 'B']);
});

test("after the host stops, a run is lost, and resumes without repeating answers, commands or a race's loser", async () => {
  const { launch, call, client, reconnect, recordWhere, newCalls, repo, model } = await worldWithFailures(
    [],
    workflowWorld,
  );
  const id = await launch(`
    const name = await ask('Name?')
    await exec('echo ran >> count.txt')
    const winner = await Promise.race([agent('quick'), new Promise((resolve) => setTimeout(resolve, 600_000))])
    return [name, winner, await agent('«hold last»«say end»')]`);
  await recordWhere(id, (run) => run.requests.length > 0);
  await call('access.answer', { id, answer: { decision: 'text', text: 'ada' } });
  await model.reached('last');
  await call('host.stop', {});
  await client.closed;
  newCalls();

  const next = await reconnect();
  expect(await next.wait(id)).toMatchObject({ status: 'lost', agents: { failed: 0 } });
  expect(newCalls()).toEqual([]);
  model.release('last');
  await next.call('workflows.resume', { id });
  expect((await next.wait(id)).structured).toEqual(['ada', 'did quick', 'end']);
  expect(newCalls()).toEqual(['«hold last»«say end»']);
  expect(readFileSync(join(repo, 'count.txt'), 'utf8')).toBe('ran\n');
});

test('a pause lets working agents finish and starts no more', async () => {
  const { launch, call, resume, recordWhere, newCalls, model } = await worldWithFailures();
  const id = await launch("return [await agent('«hold one»«say 1»'), await agent('two')]");
  await model.reached('one');
  expect(await call('workflows.pause', { id })).toMatchObject({ status: 'running', waitingFor: 'resume' });
  model.release('one');
  const paused = await recordWhere(id, (run) => run.agents?.total === 2);
  expect(paused).toMatchObject({ waitingFor: 'resume', phases: [{ done: 1, running: 0 }] });
  expect(newCalls()).toHaveLength(1);
  expect((await resume(id)).structured).toEqual(['1', 'did two']);
});

test('each limit pauses the run before the next agent, until it is raised', async () => {
  const { launch, call, resume, recordWhere, newCalls } = await worldWithFailures();
  // Every call takes 110 tokens and costs $0.00012.
  const limits = { maxAgents: 2, maxTokens: 400, maxCost: 0.0005 };
  const id = await launch("for (let n = 0; n < 7; n++) await agent('n' + n)\nreturn [budget.total, budget.spent()]", {
    limits,
  });
  for (const [limit, calls, raised] of [
    ['maxAgents', 2, 7],
    ['maxTokens', 2, 5000],
    ['maxCost', 1, undefined],
  ]) {
    expect(await recordWhere(id, (run) => run.limitReached === limit)).toMatchObject({ waitingFor: 'budget' });
    expect(newCalls()).toHaveLength(calls);
    await call('workflows.resume', { id, limits: { [limit]: raised } });
  }
  const run = await resume(id, { maxCost: null });
  expect(run).toMatchObject({ status: 'closed', limitReached: null, structured: [400, 770] });
});

test('one agent is retried or skipped while the others work on', async () => {
  const { launch, call, wait, recordWhere, agentsOf, broken, newCalls, model } = await worldWithFailures([
    'a',
    'b',
    'c',
  ]);
  const id = await launch(
    "return Promise.all(['a', 'b', 'c', '«hold stuck»', '«hold slow»«say slow»'].map((task) => agent(task)))",
  );
  await Promise.all([
    recordWhere(id, (run) => run.agents?.failed === 3),
    model.reached('stuck'),
    model.reached('slow'),
  ]);
  const [a, b, c, stuck, slow] = await agentsOf(id);
  await expect(call('workflows.retry', { id: slow.id })).rejects.toMatchObject({ code: 'wrong_status' });
  newCalls();
  broken.clear();

  await call('workflows.retry', { id: a.id });
  await call('workflows.skip', { id: b.id });
  await call('workflows.skip', { id: stuck.id });
  model.release('slow');
  expect(await wait(id)).toMatchObject({
    structured: ['did a', null, null, null, 'slow'],
    agents: { total: 5, done: 4, failed: 1 },
  });
  expect(newCalls()).toEqual(['a']);

  await call('workflows.retry', { id: c.id });
  expect(await wait(id)).toMatchObject({ structured: ['did a', null, 'did c', null, 'slow'], failure: null });
  expect(newCalls()).toEqual(['c']);
});

test('a rerun reuses what is unchanged, and runs the tests again after a changed fix', async () => {
  const { runScript, agentsOf, newCalls, repo } = await worldWithFailures();
  const version = (fix, label) => `
    await agent('plan', { label: '${label}' })
    await agent('«run echo ${fix} > code.txt»')
    return [await agent('«run cat code.txt»'), (await exec('cat code.txt')).output]`;
  const tasks = () => [...new Set(newCalls())];
  const first = await runScript(version('one', 'planner'));
  tasks();

  const relabelled = await runScript(version('one', 'thinker'), { from: first.id });
  expect(relabelled).toMatchObject({ structured: first.structured, agents: { reused: 3 }, usage: { totalTokens: 0 } });
  expect((await agentsOf(relabelled.id))[0]).toMatchObject({
    slug: 'thinker',
    reusedFrom: (await agentsOf(first.id))[0].id,
  });
  expect(tasks()).toEqual([]);

  const edited = await runScript(version('two', 'planner'), { from: relabelled.id });
  expect(edited).toMatchObject({ structured: ['tool said: two', 'two\n'], agents: { reused: 1 } });
  expect(tasks()).toEqual(['«run echo two > code.txt»', '«run cat code.txt»']);

  expect((await runScript(version('two', 'planner'), { from: edited.id, model: 'mock/m2' })).agents.reused).toBe(0);
  writeFileSync(join(repo, 'README.md'), 'Edited by hand.\n');
  expect((await runScript(version('two', 'planner'), { from: edited.id })).agents.reused).toBe(0);
});

test("a rerun can apply a reused agent's patch", async () => {
  const { runScript, newCalls, repo } = await worldWithFailures();
  const write = "const { id } = await agent('«run echo new > new.txt»', { isolation: 'worktree', details: true })";
  const first = await runScript(write);
  newCalls();
  const second = await runScript(`${write}\nawait applyPatches([id])`, { from: first.id });
  expect(second).toMatchObject({ status: 'closed', agents: { reused: 1 } });
  expect(newCalls()).toEqual([]);
  expect(readFileSync(join(repo, 'new.txt'), 'utf8')).toBe('new\n');
});

test('a resume keeps later results and says so, and a rerun then renews those whose files have changed', async () => {
  const fix = '«run echo fixed > README.md»';
  const { runScript, resume, broken, logOf } = await worldWithFailures([fix]);
  const body = `await agent('${fix}')\nreturn (await exec('cat README.md')).output`;
  const { id } = await runScript(body);
  broken.clear();
  expect((await resume(id)).structured).toBe('# Project\n');
  expect((await logOf(id)).at(-1)).toMatch(/keep their results.*--from/);
  expect(await runScript(body, { from: id })).toMatchObject({ structured: 'fixed\n', agents: { reused: 1 } });
});

test('a run in a worktree resumes on the files that it had', async () => {
  const second = '«run cp first.txt second.txt»';
  const { runScript, resume, broken, repo, home } = await worldWithFailures([second]);
  const body = `await agent('«run echo one > first.txt»')\nif (!(await agent('${second}'))) throw new Error('No copy')`;
  const first = await runScript(body, { worktree: true });
  expect(first).toMatchObject({ status: 'error', patch: { files: 1 } });
  expect(first.failure.remedy).toMatch(/400.*zsw resume/);
  broken.clear();
  expect(await resume(first.id)).toMatchObject({ status: 'closed', patch: { files: 2 }, agents: { reused: 1 } });
  expect(home.git(repo, 'status', '--porcelain')).toBe('');
});
