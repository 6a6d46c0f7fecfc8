import { expect, test } from 'vitest';
import { sharedHost } from '../support/shared-host.ts';
import { inTerminal } from './terminal.ts';

const { testWorld } = sharedHost();

test('a table lines up wide characters and fits the window', async () => {
  const world = await testWorld();
  for (const slug of ['plain', '修复登录']) {
    await world.zsw(['start', '--slug', slug, '--task', `TASK ${'很长的任务\n'.repeat(20)}`, '--wait']);
  }
  const listing = inTerminal(world, ['list'], { columns: 70 });
  const { screen } = await listing;

  expect(screen.split('\n')).toEqual([
    expect.stringMatching(/^ID +STATUS .* SLUG +TASK$/),
    expect.stringMatching(/^sa-\w{8} +closed .* 修复登录 +TASK 很长.*…$/),
    expect.stringMatching(/^sa-\w{8} +closed .* plain +TASK 很长.*…$/),
  ]);
  expect(new Set(listing.columnsOf('TASK')).size).toBe(1);
  expect(JSON.parse((await inTerminal(world, ['--json', 'list'])).screen)).toHaveLength(2);
  expect((await inTerminal(world, ['list'], { env: { NO_COLOR: '1' } })).raw).not.toContain('\x1b');
});

test('waiting shows live progress, which gives way to the answer', async () => {
  const world = await testWorld();
  const task = '«say Reading the parser»«hold midway»«say , and done.»';
  const waiting = inTerminal(world, ['start', '--slug', 'parser', '--task', task, '--wait']);
  await expect.poll(waiting.screen).toMatch(/^. +sa-\w{8} +running +parser .*Reading the parser$/);

  world.model.release('midway');
  expect(await waiting).toMatchObject({
    code: 0,
    screen: expect.stringMatching(/^sa-\w{8} +closed +parser .*110 tokens.*\n\nReading the parser, and done\.$/),
  });
});

test('Ctrl-C erases the progress and says how to wait again', async () => {
  const world = await testWorld();
  const waiting = inTerminal(world, ['start', '--task', '«hold forever»', '--wait']);
  await expect.poll(waiting.screen).toContain('running');
  waiting.type('\x03');

  const { code, screen } = await waiting;
  const [{ subagentId, status }] = (await world.zsw(['list'])).json;
  expect({ code, status }).toEqual({ code: 130, status: 'running' });
  expect(screen).toContain(`zsw wait --id ${subagentId}`);
  expect(screen).not.toContain('running');
});

test("an agent's text reaches the terminal as text", async () => {
  const world = await testWorld();
  const text = 'needle \x1b]0;title\x07 \x1b[2J \x9b2J \u202e';
  const { subagentId: id } = (await world.zsw(['start', '--slug', text, '--task', `«say ${text}»`, '--local'])).json;

  const withId = ['wait', 'status', 'logs', 'wait --json'].map((words) => [...words.split(' '), '--id', id]);
  for (const args of [...withId, ['list'], ['search', 'needle'], ['status', '--id', text]]) {
    const { raw } = await inTerminal(world, args, { columns: 250 });
    expect(raw).toContain('\\u001b]0;title');
    for (const sequence of ['\x1b]', '\x07', '\x1b[2J', '\x9b', '\u202e']) expect(raw).not.toContain(sequence);
  }
  expect((await world.zsw(['wait', '--id', id])).json.results[0].result).toBe(text);
});

test('logs show messages as they stream, and the end of what a command printed', async () => {
  const world = await testWorld();
  const task = "«run seq 20; printf '\\033[31m10%%\\r100%%\\033[0m'»«say Hel»«hold midway»«say lo»";
  const { subagentId: id } = (await world.zsw(['start', '--task', task, '--access', 'full'])).json;
  const following = inTerminal(world, ['logs', '--id', id, '--follow']);
  await expect.poll(following.screen).toMatch(/Hel$/);
  world.model.release('midway');

  const { screen } = await following;
  expect(screen).toMatch(/^> «run.*\n\n● bash seq 20.*\n {2}… 9 earlier lines.*\n {2}10\n[\s\d]+ {2}100%\n\nHello$/);
  expect((await inTerminal(world, ['logs', '--id', id])).screen).toBe(screen);
});
