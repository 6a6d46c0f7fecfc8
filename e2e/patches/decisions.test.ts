import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import { afterAll, expect, test } from 'vitest';
import { driver, sleeper } from '../support/runs.ts';
import { createWorld } from '../support/world.ts';

const world = await createWorld();
afterAll(() => world.dispose());
const client = await world.connect();

function project(files?) {
  const repo = world.home.createRepo(files, randomUUID());
  const host = driver(client, repo);
  const landing = async () => (await host.call('landings.list', {})).find(({ subject }) => subject === repo);
  async function outcome() {
    await expect.poll(landing).toMatchObject({ isRunning: false });
    return landing();
  }
  return {
    ...host,
    repo,
    landing,
    outcome,
    zsw: (args) => world.zsw(args, { cwd: repo }),
    patch: async (command) => (await host.run(`«run ${command}»`, { worktree: true })).id,
    patchOf: async (id) => (await host.call('runs.get', { id })).patch,
    status: () => world.home.git(repo, 'status', '--porcelain'),
  };
}

test('a landing takes what was accepted of each patch, and a broken check costs no mark', async () => {
  const lines = Array.from({ length: 20 }, (_, index) => `${index}\n`).join('');
  const { zsw, call, patch, patchOf, outcome, status, repo } = project({ 'long.txt': lines });
  const ids = await Promise.all([
    patch('touch a b'),
    patch('(echo top; cat long.txt; echo end) > next; mv next long.txt'),
    patch('touch c d'),
  ]);
  const marks = () => Promise.all(ids.map(async (id) => (await patchOf(id)).accepted));
  expect((await zsw(['accept', '--id', ids[0], '--path', 'nowhere'])).stderr).toContain('changes nothing at');
  expect((await zsw(['accept', '--id', ids[0], '--path', 'a'])).json).toEqual({ id: ids[0], accepted: 'part' });
  await call('patches.accept', { id: ids[1], hunks: [{ path: 'long.txt', indexes: [1] }] });
  await call('patches.accept', { id: ids[2] });

  await call('landings.start', { ids, check: 'npm-tset' });
  expect((await outcome()).result.rejected).toMatchObject(ids.map((id) => ({ id, brokenAlready: true })));
  expect([await marks(), status()]).toEqual([['part', 'part', 'whole'], '']);

  await call('landings.start', { ids, check: 'test ! -e b' });
  expect(await outcome()).toMatchObject({ check: { isProjects: false }, result: { applied: ids } });
  expect(status()).toBe(' M long.txt\n?? a\n?? c\n?? d\n');
  expect(readFileSync(join(repo, 'long.txt'), 'utf8')).toBe(`${lines}end\n`);
  expect(await marks()).toEqual([undefined, undefined, undefined]);
});

test('a mark lapses when its patch changes, and unseen work cannot be accepted', async () => {
  const { zsw, call, patch, patchOf, status } = project();
  const id = await patch('touch a b');
  const { to: version } = await call('patches.files', { id });
  await call('patches.accept', { id, version });
  await zsw(['message', '--id', id, '--wait', '--text', '«run touch c»']);
  expect([(await patchOf(id)).accepted, await call('patches.acceptance', { id })]).toEqual([undefined, null]);
  await expect(call('patches.accept', { id, version })).rejects.toMatchObject({ code: 'patch_conflict' });

  await call('patches.accept', { id, paths: ['c'] });
  await zsw(['apply', '--id', id, '--accepted']);
  expect(status()).toBe('?? c\n');
});

test("the host's landing outlives its client and its outcome is kept, but a command's own stops with it", async () => {
  const { zsw, call, patch, landing, outcome, status } = project();
  const id = await patch('touch a');
  const { command, count, end } = sleeper();
  const applying = zsw(['apply', '--id', id, '--check', command]);
  await expect.poll(count).toBe(1);
  applying.child.kill('SIGINT');
  await expect.poll(count).toBe(0);
  expect(status()).toBe('');

  const other = await world.connect();
  const check = `echo waiting; ${command} || true`;
  await other.call('landings.start', { ids: [id], check });
  other.close();
  const progress = { stage: 'checking', checking: [id], output: expect.stringMatching(/^waiting$/m) };
  await expect.poll(landing).toMatchObject({ isRunning: true, progress });
  await expect(call('landings.start', { ids: [id] })).rejects.toMatchObject({ code: 'wrong_status' });
  await expect.poll(count).toBe(1);
  end();
  expect([(await outcome()).result.applied, status()]).toEqual([[id], '?? a\n']);
  await call('runs.delete', { id });
  expect(await landing()).toBeUndefined();
});

test("another command neither stands in for the project's check nor replaces its result", async () => {
  const { zsw, call, patch } = project({ '.zsw/config.json': { check: 'test ! -e a' } });
  const id = await patch('touch a');
  const check = (command) => call('patches.apply', { ids: [id], check: command, dryRun: true });
  const otherCheck = { command: 'ls', passed: true };
  await zsw(['trust']);
  await check('ls');
  expect(await call('patches.preview', { id })).toMatchObject({ check: null, otherCheck });
  await check('test ! -e a');
  await check('ls');
  expect(await call('patches.preview', { id })).toMatchObject({ check: { passed: false }, otherCheck });
});

test('of two picks at once only one goes in, and its undo restores only what it discarded', async () => {
  const { zsw, call, patch, patchOf, status } = project();
  const { json } = await zsw(['start', '--attempts', '3', '--wait', '--task', '«run touch $(basename $PWD)»']);
  const [first, second, unwanted] = json.results.map(({ subagentId }) => subagentId);
  const states = () => Promise.all([first, second, unwanted].map(async (id) => (await patchOf(id)).state));
  await call('patches.discard', { id: unwanted });
  const picks = await Promise.allSettled([first, second].map((id) => call('patches.pick', { id })));
  expect(picks).toMatchObject([{ value: { applied: [first] } }, { reason: { code: 'wrong_status' } }]);
  expect([await states(), status()]).toEqual([['applied', 'discarded', 'discarded'], `?? ${first}\n`]);

  await zsw(['pick', '--undo', '--id', first]);
  expect([await states(), status()]).toEqual([['pending', 'pending', 'discarded'], '']);
  expect(await zsw(['pick', '--id', second])).toMatchObject({ code: 0, json: { applied: [second], rejected: [] } });
  expect((await zsw(['pick', '--id', await patch('touch a')])).stderr).toContain('not one of several attempts');
});

test('a pick that does not fit discards nothing', async () => {
  const { zsw, patchOf, repo } = project();
  const { json } = await zsw(['start', '--attempts', '2', '--wait', '--task', '«run echo theirs > a»']);
  const [first, second] = json.results.map(({ subagentId }) => subagentId);
  writeFiles(repo, { a: 'mine\n' });
  expect(await zsw(['pick', '--id', first])).toMatchObject({ code: 1, json: { rejected: [{ reason: 'conflict' }] } });
  expect((await patchOf(second)).state).toBe('pending');
});

// Last, since it ends the host.
test('the next host says that a landing was cut short, and its patch is still accepted', async () => {
  const { call, patch, status, repo } = project();
  const id = await patch('touch a');
  const { command, count } = sleeper();
  await call('patches.accept', { id });
  await call('landings.start', { ids: [id], check: command });
  await expect.poll(count).toBe(1);
  expect(await call('host.stop', { ifIdle: true })).toEqual({ stopping: false });
  process.kill((await call('host.status', {})).pid, 'SIGKILL');
  await expect.poll(count).toBe(0);

  const next = await world.connect();
  const landing = (await next.call('landings.list', {})).find(({ subject }) => subject === repo);
  expect(landing).toMatchObject({ isRunning: false, failure: { code: 'interrupted' } });
  expect([(await next.call('runs.get', { id })).patch.accepted, status()]).toEqual(['whole', '']);
});
