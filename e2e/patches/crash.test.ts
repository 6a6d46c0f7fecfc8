import { once } from 'node:events';
import { existsSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import { expect, test } from 'vitest';
import { hostedWorld } from '../support/runs.ts';

const hostPid = async ({ call }) => (await call('host.status', {})).pid;

test('a host killed in the middle of an apply leaves the checkout as it was, once it is back', async () => {
  const files = Object.fromEntries(Array.from({ length: 1500 }, (_, index) => [`many/${index}.txt`, 'old\n']));
  const world = await hostedWorld({ files: { ...files, 'gone.txt': 'gone\n' } });
  const { repo, home } = world;
  const work = '«run rm gone.txt; mkdir added; echo x > added/x; echo new | tee many/*»';
  const { id } = await world.run(work, { worktree: true });
  const changed = () => home.git(repo, 'status', '--porcelain').split('\n').slice(0, -1);

  const pid = await hostPid(world);
  const watcher = watch(join(repo, 'many'));
  const applying = world.call('patches.apply', { ids: [id] });
  await once(watcher, 'change');
  process.kill(pid, 'SIGKILL');
  watcher.close();
  await expect(applying).rejects.toThrow();
  expect(changed()).toContain(' D gone.txt');
  expect(readFileSync(join(repo, 'many/999.txt'), 'utf8')).toBe('old\n');
  writeFiles(repo, { 'many/0.txt': 'edited since\n' });

  const { call } = await world.reconnect();
  expect((await call('runs.get', { id })).patch.state).toBe('pending');
  expect([changed(), existsSync(join(repo, 'added'))]).toEqual([[' M many/0.txt'], false]);
  home.git(repo, 'restore', '.');
  await call('patches.apply', { ids: [id] });
  expect(changed()).toHaveLength(1502);
});

test('the work of a run whose host was killed survives cleaning and an unforced delete', async () => {
  const world = await hostedWorld({ files: { 'a.txt': 'a\n' } });
  const id = await world.start('«run echo edited >> a.txt; echo new > b.txt» «hold end»', { worktree: true });
  await world.model.reached('end');
  process.kill(await hostPid(world), 'SIGKILL');
  await world.client.closed;

  const { call } = await world.reconnect();
  expect(await call('runs.get', { id })).toMatchObject({ status: 'lost', patch: { files: 2 } });
  expect(await call('runs.clean', { olderThanDays: 0 })).toMatchObject({ deleted: [], worktreesRemoved: 1 });
  await expect(call('runs.delete', { id })).rejects.toThrow('patch');
  await call('patches.apply', { ids: [id] });
  expect(['a.txt', 'b.txt'].map((path) => readFileSync(join(world.repo, path), 'utf8'))).toEqual([
    'a\nedited\n',
    'new\n',
  ]);
});

test('idle worktrees start no git process, however often their runs are listed', async () => {
  const { run, call, home, repo } = await hostedWorld();
  const trace = join(home.path, 'trace');
  home.git(repo, 'config', '--global', 'trace2.normalTarget', trace);
  const { id, status } = await run('«say Ready»', { worktree: true, conversation: true });
  const calls = readFileSync(trace, 'utf8');
  expect(calls).toContain('write-tree');

  await Promise.all([call('runs.list', {}), call('runs.get', { id }), run('«say Elsewhere»')]);
  expect([status, readFileSync(trace, 'utf8')]).toEqual(['idle', calls]);
});
