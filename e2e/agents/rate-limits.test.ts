import { setTimeout as think } from 'node:timers/promises';
import { HttpFailure } from '@zsw/scripted-model';
import { expect, test } from 'vitest';
import { hostedWorld } from '../support/runs.ts';
import { workflowWorld } from '../workflows/support.ts';

/** pi's own retries only delay what is tested here. */
const NO_RETRIES = { '.pi/agent/settings.json': { retry: { enabled: false } } };

test('a hundred agents finish against a model that refuses more than four requests at once', async () => {
  let serving = 0;
  let refused = 0;
  const overloaded = Promise.withResolvers();
  async function* script({ messages }) {
    if (serving === 4) {
      refused++;
      overloaded.resolve();
      throw new HttpFailure(429);
    }
    serving++;
    await overloaded.promise;
    await think(100);
    yield { text: messages.find(({ role }) => role === 'user').text };
    serving--;
  }
  const { start, call, home } = await hostedWorld({ script });
  home.write({ ...NO_RETRIES, '.zsw/config.json': { maxConcurrent: 16 } });
  const tasks = Array.from({ length: 100 }, (_, n) => `task ${n}`);
  const ids = await Promise.all(tasks.map((task) => start(task)));

  const ended = await call('runs.wait', { ids });
  expect(ended.map(({ status, output }) => [status, output])).toEqual(tasks.map((task) => ['closed', task]));
  expect(refused).toBeGreaterThan(0);
});

test('a limited agent says when it goes on, and gives its slot to another provider meanwhile', async () => {
  let limited = true;
  function* script({ model, messages }) {
    if (model === 'm1' && limited) throw new HttpFailure(429);
    yield { text: messages.at(-1).text };
  }
  const { start, run, wait, home, model, recordWhere } = await hostedWorld({ script, withModel: false });
  const provider = (id) => ({
    baseUrl: `${model.url}/v1`,
    api: 'openai-completions',
    apiKey: 'dummy',
    models: [{ id }],
  });
  home.write({
    ...NO_RETRIES,
    '.zsw/config.json': { maxConcurrent: 1 },
    '.pi/agent/models.json': { providers: { busy: provider('m1'), free: provider('m2') } },
  });
  const id = await start('first', { model: 'busy/m1' });
  const waiting = await recordWhere(id, ({ waitingFor }) => waitingFor === 'rate-limit');
  expect(waiting).toMatchObject({ status: 'running', failure: null });
  expect(waiting.resumesAt).toBeGreaterThan(waiting.startedAt);

  const quoting = 'You have hit your usage limit. 429 Too Many Requests';
  expect(await run(quoting, { model: 'free/m2' })).toMatchObject({ status: 'closed', output: quoting });
  limited = false;
  expect(await wait(id)).toMatchObject({ status: 'closed', resumesAt: null, rounds: 1 });
});

test("an engine's concurrency setting holds its agents in the queue", async () => {
  const { start, call, home, model, wait } = await hostedWorld();
  home.write({ '.zsw/config.json': { engines: { pi: { concurrency: 1 } } } });
  await start('«hold first»');
  const second = await start('second');
  await model.reached('first');
  expect((await call('runs.get', { id: second })).status).toBe('created');
  model.release('first');
  expect((await wait(second)).status).toBe('closed');
});

test('a waiting command says once for a whole workflow when it goes on', async () => {
  let limited = true;
  function* script() {
    if (limited) throw new HttpFailure(429);
    yield { text: 'Done' };
  }
  const { home, zsw, launch, recordWhere } = await workflowWorld({ script });
  home.write(NO_RETRIES);
  const id = await launch(`await parallel([1, 2, 3].map((n) => () => agent('task ' + n)))`);
  const waiting = zsw(['wait', '--id', id]);
  const held = await recordWhere(id, (run) => run.id === id && run.waitingFor === 'rate-limit');
  expect(held.resumesAt).toBeGreaterThan(held.startedAt);
  await expect.poll(() => waiting.output.stderr).toMatch(`${id} is waiting out a rate limit, and goes on at `);
  limited = false;
  expect(await waiting).toMatchObject({ code: 0, stderr: expect.not.stringContaining('sa-') });
});

test('an expired login holds the agents that a workflow has yet to start, each time that it is refused', async () => {
  let loggedIn = false;
  function* script() {
    if (!loggedIn) throw new HttpFailure(401);
    yield { text: 'Done' };
  }
  const { launch, call, wait, model, recordWhere } = await workflowWorld({ script });
  const id = await launch(`const answers = []
    for (const label of 'abcd') answers.push(await agent('task', { label }))
    return answers`);
  const asks = (label) => recordWhere(id, ({ slug, requests }) => slug === label && requests.length > 0);
  const approve = (held) => call('access.answer', { id: held.id, answer: { decision: 'allow' } });

  await approve(await asks('b'));
  const held = await asks('c');
  expect(model.requests).toHaveLength(2);
  loggedIn = true;
  await approve(held);
  expect((await wait(id)).structured).toEqual([null, null, 'Done', 'Done']);
});
