import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { dataPaths } from '@zsw/core/client';
import { VERSION } from '@zsw/core/contract';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openRpc } from '../../packages/core/src/system/rpc.ts';
import { driver } from '../support/runs.ts';
import { sharedHost } from '../support/shared-host.ts';
import { testWorld } from '../support/vitest-world.ts';

const { hostedWorld } = sharedHost();

test('twenty CLIs started at once elect one host, which is private to the user', async () => {
  const { zsw, home } = await testWorld();
  const starts = await Promise.all(Array.from({ length: 20 }, (_, n) => zsw(['start', '--task', `task ${n}`])));
  const ids = starts.map(({ json }) => json.subagentId);

  const waited = await zsw(['wait', ...ids.flatMap((id) => ['--id', id])]);
  expect(waited.json.results.map(({ result }) => result)).toEqual(ids.map((_, n) => `heard: task ${n}`));
  const { socket, state } = dataPaths(home.env);
  expect([statSync(state).mode & 0o777, statSync(socket).mode & 0o777]).toEqual([0o700, 0o600]);
});

describe('a host of another version', () => {
  /** No other version exists yet, so this answers the two calls that every version keeps. */
  async function oldHost(home, liveRuns) {
    const { state, socket } = dataPaths(home.env);
    mkdirSync(state, { recursive: true });
    const server = createServer((line) => {
      const call = (name, { ifIdle }) => {
        if (name === 'host.hello') return { pid: 1, kind: 'headless', version: '1.9.0', liveRuns };
        const stopping = !ifIdle || liveRuns === 0;
        if (stopping) setImmediate(() => server.close() && line.end());
        return { stopping };
      };
      openRpc(line, { call }, {});
    });
    await once(server.listen(socket), 'listening');
  }

  test('makes way when idle', async () => {
    const { home, connect } = await testWorld();
    await oldHost(home, 0);
    expect((await connect()).host.version).toBe(VERSION);
  });

  test('keeps its live runs until the user stops it', async () => {
    const { home, zsw } = await testWorld();
    await oldHost(home, 2);
    expect(await zsw(['list'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/1\.9\.0.*zsw host stop/s) });
    await zsw(['host', 'stop']);
    expect((await zsw(['list'])).json).toEqual([]);
  });
});

test('a database from a newer version is refused and left alone', async () => {
  const { home, connect } = await testWorld();
  const { state, database } = dataPaths(home.env);
  mkdirSync(state, { recursive: true });
  const future = new DatabaseSync(database);
  future.exec('PRAGMA user_version = 999');
  future.close();
  await expect(connect()).rejects.toMatchObject({ code: 'host_version_mismatch', remedy: 'Upgrade zsw.' });
});

test("an agent's own commands may query the host but not command it", async () => {
  const { run, reconnect } = await hostedWorld();
  const { id, output } = await run('«run echo nested=$ZSW_NESTED»');
  expect(output).toContain('nested=1');

  const nested = await reconnect({ ZSW_NESTED: '1' });
  expect((await nested.call('runs.get', { id })).id).toBe(id);
  await expect(nested.start('more')).rejects.toMatchObject({ code: 'nested_call' });
  await expect(nested.call('host.stop', {})).rejects.toMatchObject({ code: 'nested_call' });
});

test("a run gets its own client's environment, and none of it is written to disk", async () => {
  const { reconnect, home } = await hostedWorld();
  const secret = 'sk-never-to-be-stored-0123456789';
  const client = await reconnect({ GREETING: 'hello', OTHER_API_KEY: secret, UNUSED: 'unused-value' });
  expect((await client.run('«run echo $GREETING; echo $OTHER_API_KEY»')).output).toBe('tool said: hello');

  const files = readdirSync(dataPaths(home.env).root, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join();
  expect(stored).toContain('tool said: hello');
  for (const value of [secret, 'unused-value', 'dummy-key-for-tests']) expect(stored).not.toContain(value);
});

test('a bad setting names the file and the key, and mending it needs no restart', async () => {
  const { start, run, home } = await hostedWorld();
  home.write({ '.zsw/config.json': { workflow: { maxConcurrent: 0 } } });
  await expect(start('x')).rejects.toThrow(/\.zsw\/config\.json.*workflow\.maxConcurrent/);
  home.write({ '.zsw/config.json': { engines: { pi: { aliases: { quick: 'm2' } } } } });
  expect((await run('x', { model: 'quick' })).model).toBe('mock/m2');
});

// Mounting a small file system needs root.
const canMount = spawnSync('unshare', ['-m', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;

test.runIf(canMount)('a full disk gives clear errors, leaves no run running, and loses no history', async () => {
  const disk = mkdtempSync(join(tmpdir(), 'zsw-disk-'));
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'none', disk]);
  onTestFinished(() => {
    execFileSync('umount', ['-l', disk]);
    rmSync(disk, { recursive: true });
  });
  const world = await testWorld();
  world.home.env.ZSW_ROOT = disk;
  const { run, start, wait, client } = driver(await world.connect(), world.repo);
  const before = await run('before');
  const during = await start(`«hold space»«say ${'word '.repeat(5000)}»`);
  await world.model.reached('space');
  await expect.poll(async () => (await client.call('runs.get', { id: during })).sessionId).not.toBeNull();

  const filler = join(disk, 'filler');
  expect(() => writeFileSync(filler, Buffer.alloc(9e6))).toThrow(/ENOSPC/);
  await expect(start('refused')).rejects.toMatchObject({ code: 'disk_full' });
  world.model.release('space');
  expect(await wait(during)).toMatchObject({ status: 'error', failure: { code: 'disk_full' } });

  process.kill(client.host.pid, 'SIGKILL');
  await client.closed;
  rmSync(filler);
  const later = driver(await world.connect(), world.repo);
  expect((await later.call('runs.get', { id: before.id })).output).toBe('heard: before');
  await later.message(during, '«say Room again.»');
  expect((await later.wait(during)).output).toBe('Room again.');
});
