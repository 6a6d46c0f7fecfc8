import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedHost } from '../support/shared-host.ts';

const { testWorld } = sharedHost();

test('a run can be found, exported and deleted', async () => {
  const { zsw, repo } = await testWorld();
  const { subagentId: id } = (await zsw(['start', '--task', '«say The 限流 rate limiter leaks.»', '--local'])).json;

  for (const words of [['rate', 'limiter'], ['限流']]) {
    const snippet = expect.stringContaining(words.join(' '));
    expect((await zsw(['search', ...words])).json).toMatchObject([{ subagentId: id, status: 'closed', snippet }]);
  }
  expect((await zsw(['export', 'saved'])).json).toEqual({ directory: join(repo, 'saved'), exported: 1 });
  expect(readdirSync(join(repo, 'saved', id))).toContain('output.md');

  expect((await zsw(['clean', '--older-than', '0', '--dry-run'])).json.deleted).toEqual([id]);
  expect((await zsw(['clean'])).json.deleted).toEqual([]);
  expect((await zsw(['delete', '--id', id])).json).toEqual({ deleted: [id] });
  expect((await zsw(['list'])).json).toEqual([]);
});

test("import reads zsw 1.0's own folder by default, and can be repeated", async () => {
  const { zsw, home, repo } = await testWorld();
  const id = 'sa-0000abcd';
  const records = [
    { ts: 1000, type: 'created', subagentId: id, slug: 'old', cwd: repo },
    { ts: 2000, type: 'transition', id, from: 'created', to: 'running' },
    { ts: 3000, type: 'transition', id, from: 'running', to: 'closed' },
  ];
  home.write({
    '.zcode/zsw/records.jsonl': records.map((record) => `${JSON.stringify(record)}\n`).join(''),
    [`.zcode/zsw/outputs/${id}.md`]: 'An old answer',
  });

  expect((await zsw(['import'])).json).toMatchObject({ imported: 1 });
  expect((await zsw(['import', '../.zcode/zsw'])).json).toMatchObject({ imported: 0, unchanged: 1 });
  expect((await zsw(['wait', '--id', id])).json.results).toMatchObject([{ status: 'closed', result: 'An old answer' }]);
});

test('logs --follow streams one change a line until the run ends', async () => {
  const { zsw, model } = await testWorld();
  const { subagentId: id } = (await zsw(['start', '--task', '«say Hel»«hold a»«say lo»«hold b»'])).json;
  await model.reached('a');
  const follower = zsw(['logs', '--id', id, '--follow']);
  const changes = () =>
    follower.output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));

  await expect.poll(changes).toContainEqual(expect.objectContaining({ text: 'Hel' }));
  model.release('a');
  await expect.poll(changes).toContainEqual({ type: 'append', seq: changes().at(-1).seq, text: 'lo' });
  model.release('b');
  expect((await follower).code).toBe(0);
  expect((await zsw(['logs', '--id', id])).json).toMatchObject([{ type: 'user' }, { type: 'text', text: 'Hello' }]);
});

test('a long transcript arrives whole, and a reader may hang up on it', async () => {
  const answers = ['甲', '乙', '丙'].map((character) => character.repeat(100_000));
  const { zsw } = await testWorld({
    script({ messages }) {
      const turn = messages.filter(({ role }) => role === 'assistant').length;
      return [{ text: answers[turn] }, ...(turn < 2 ? [{ tool: 'read', input: { path: 'README.md' } }] : [])];
    },
  });
  const { subagentId: id, result } = (await zsw(['start', '--task', 'Talk', '--local'])).json;
  expect(result).toBe(answers[2]);

  const { json: items } = await zsw(['logs', '--id', id]);
  expect(items.filter(({ type }) => type === 'text').map(({ text }) => text)).toEqual(answers);
  const { stdout } = await zsw(['logs', '--id', id, '--follow']);
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(items);

  const cutShort = zsw(['logs', '--id', id]);
  await once(cutShort.child.stdout, 'data');
  cutShort.child.stdout.destroy();
  expect(await cutShort).toMatchObject({ code: 0, stderr: '' });
});

test('a follower that stalls catches up without gaps or repeats', async () => {
  const lines = 8000;
  const body = `await agent('«hold ready»'); for (let n = 0; n < ${lines}; n++) log(String(n).padEnd(1000, '.'))`;
  const { zsw, model } = await testWorld({
    files: { 'chatty.js': `export const meta = { name: 'chatty', description: 'Logs a lot' }\nlog('first'); ${body}` },
  });
  const { runId } = (await zsw(['run', 'chatty.js', '--detach'])).json;
  const follower = zsw(['logs', '--id', runId, '--follow']);
  await expect.poll(() => follower.output.stdout).toContain('first');
  follower.child.kill('SIGSTOP');
  model.release('ready');
  await zsw(['wait', '--id', runId]).finally(() => follower.child.kill('SIGCONT'));

  const { stdout } = await follower;
  const numbers = [...stdout.matchAll(/"text":"(\d+)\./g)].map(([, number]) => Number(number));
  expect(numbers).toEqual(Array.from({ length: lines }, (_, n) => n));
});
