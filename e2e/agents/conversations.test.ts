import { expect, test } from 'vitest';
import { userTexts } from '../support/runs.ts';
import { sharedHost } from '../support/shared-host.ts';

const { hostedWorld } = sharedHost();

test('messages steer a running agent, each once and in order, after their sender has gone', async () => {
  const { start, wait, call, model, reconnect, transcript } = await hostedWorld();
  const id = await start('«say Working.»«hold first»«call read {"path":"README.md"}»');
  await model.reached('first');

  const sender = await reconnect();
  for (const text of ['one', 'two', 'three']) expect(await sender.message(id, text)).toBe('steered');
  sender.client.close();
  expect((await call('runs.get', { id })).waitingMessages).toEqual(['one', 'two', 'three']);
  model.release('first');

  expect(await wait(id)).toMatchObject({ status: 'closed', output: 'heard: three', waitingMessages: [] });
  expect(userTexts(model.requests.at(-1)).slice(1)).toEqual(['one', 'two', 'three']);
  const steered = (await transcript(id)).filter((item) => item.steered);
  expect(steered.map(({ text }) => text)).toEqual(['one', 'two', 'three']);
});

test('messages sent as turns end are neither lost nor repeated', async () => {
  const { start, wait, message, model } = await hostedWorld();
  const id = await start('begin');
  const sent = Array.from({ length: 30 }, (_, n) => `note-${n}`);
  for (const [n, text] of sent.entries()) {
    await message(id, text);
    if (n % 10 === 9) await wait(id);
  }
  expect(
    userTexts(model.requests.at(-1))
      .join(' ')
      .match(/note-\d+/g),
  ).toEqual(sent);
});

test('agents beyond the limit queue in order, and a queued one gets its messages with its task', async () => {
  const { start, wait, message, model, home, call } = await hostedWorld();
  home.write({ '.zsw/config.json': '\uFEFF{\r\n"maxConcurrent": 1\r\n}\r\n' });
  const first = await start('«hold busy»');
  const second = await start('second');
  const third = await start('third');
  await model.reached('busy');
  expect(await call('runs.get', { id: first })).toMatchObject({ status: 'running', waitingFor: null });
  expect(await call('runs.get', { id: second })).toMatchObject({ status: 'created', waitingFor: 'slot' });
  expect(await message(second, 'and this')).toBe('queued');

  model.release('busy');
  await wait(third);
  expect(model.requests.map((request) => userTexts(request)[0])).toEqual([
    '«hold busy»',
    'second\n\nand this',
    'third',
  ]);
});

test('a conversation idles, goes on in a new host, and closes', async () => {
  const { run, call, client, reconnect, model } = await hostedWorld();
  const { id, status } = await run('first words', { conversation: true });
  expect(status).toBe('idle');
  await call('host.stop', {});
  await client.closed;

  const later = await reconnect();
  expect(await later.message(id, 'second words')).toBe('new-turn');
  expect(await later.wait(id)).toMatchObject({ status: 'idle', rounds: 2, usage: { totalTokens: 220 } });
  expect(userTexts(model.requests.at(-1))).toEqual(['first words', 'second words']);
  expect((await later.call('runs.close', { id })).run.status).toBe('closed');
});

test('a fork shares the past and nothing after it', async () => {
  const { run, message, wait, model } = await hostedWorld();
  const trunk = await run('shared', { model: 'm2', thinking: 'high' });
  const branch = await run('branch', { fork: trunk.id });
  expect(branch).toMatchObject({ forkedFrom: trunk.id, model: 'mock/m2', thinking: 'high' });
  expect(model.requests.at(-1).body).toMatchObject({ model: 'm2', reasoning_effort: 'high' });

  for (const [id, earlier] of [
    [trunk.id, ['shared']],
    [branch.id, ['shared', 'branch']],
  ]) {
    await message(id, 'more');
    await wait(id);
    expect(userTexts(model.requests.at(-1))).toEqual([...earlier, 'more']);
  }
});

test('the fork of an agent in a worktree stays out of the checkout too', async () => {
  const { run, home, repo } = await hostedWorld();
  const trunk = await run('shared', { worktree: true });
  const branch = await run('«call write {"path":"new.txt","content":"x"}»', { fork: trunk.id });
  expect(branch.patch.files).toBe(1);
  expect(home.git(repo, 'status', '--short')).toBe('');
});

test('a turn past its time limit ends as timeout, keeps what was said, and resumes', async () => {
  const { run, call, wait, model } = await hostedWorld();
  await run('warm the worker');
  const { id, ...ended } = await run('«say Half»«hold never»', { timeoutMs: 2000 });
  expect(ended).toMatchObject({ status: 'timeout', output: 'Half', failure: { code: 'timed_out' } });

  model.release('never');
  await call('agents.resume', { id });
  expect(await wait(id)).toMatchObject({ status: 'closed', failure: null });
});

test('a refused login fails one agent and holds those queued behind it with a single question', async () => {
  const { start, wait, model, home, call, recordWhere } = await hostedWorld();
  home.write({ '.zsw/config.json': { maxConcurrent: 1 } });
  const refused = await start('«hold login»«fail 401»');
  const held = [await start('a'), await start('b'), await start('c')];
  model.release('login');

  expect(await wait(refused)).toMatchObject({ status: 'error', failure: { code: 'auth_failed' } });
  await recordWhere(held[0], (run) => run.requests.length > 0);
  await recordWhere(held[2], (run) => run.waitingFor === 'answer');
  expect((await call('runs.list', {})).runs.flatMap((run) => run.requests)).toHaveLength(1);
  expect(model.requests).toHaveLength(1);

  await call('access.answer', { id: held[0], answer: { decision: 'allow' } });
  expect((await call('runs.wait', { ids: held })).map(({ output }) => output)).toEqual([
    'heard: a',
    'heard: b',
    'heard: c',
  ]);
});

test('attempts run one task in separate worktrees across models, and a bad model starts none', async () => {
  const { call, repo } = await hostedWorld();
  const request = { cwd: repo, task: '«call write {"path":"new.txt","content":"x"}»', attempts: 3 };
  await expect(call('agents.attempt', { ...request, models: ['m1', 'nope'] })).rejects.toMatchObject({
    code: 'model_not_found',
  });
  expect((await call('runs.list', {})).runs).toEqual([]);

  const started = await call('agents.attempt', { ...request, models: ['m1', 'm2'] });
  const ended = await call('runs.wait', { ids: started.map(({ id }) => id) });
  expect(ended.map(({ model, patch }) => [model, patch.files])).toEqual([
    ['mock/m1', 1],
    ['mock/m2', 1],
    ['mock/m1', 1],
  ]);
  expect(new Set(ended.map(({ attemptGroup }) => attemptGroup)).size).toBe(1);
});
