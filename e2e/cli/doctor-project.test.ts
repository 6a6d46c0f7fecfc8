import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import { expect, test } from 'vitest';
import { outsideServer } from '../access/fixture.ts';
import { sleeper } from '../support/runs.ts';
import { sharedHost } from '../support/shared-host.ts';
import { inTerminal } from './terminal.ts';

const { testWorld } = sharedHost();

const withTest = (test, more?) => ({ 'package.json': { scripts: { test }, ...more } });
const named = ({ json }, name) => json.checks.find((check) => check.name === name);

test('a check that it finds runs in a worktree without trust, and --save keeps the other settings', async () => {
  const files = { ...withTest('touch litter'), '.zsw/config.json': { keep: ['cache'] } };
  const { zsw, repo, model } = await testWorld({ files });
  const first = await zsw(['doctor', '--project']);
  expect([first.code, first.json.ok, first.json.proposed]).toEqual([0, true, { check: 'npm test' }]);
  expect(named(first, 'check').message).toBe('`npm test` passes in a worktree, in the sandbox.');
  expect([existsSync(join(repo, 'litter')), model.requests, (await zsw(['list'])).json]).toEqual([false, [], []]);

  const { file, isTrusted } = (await zsw(['doctor', '--project', '--save'])).json.saved;
  expect([JSON.parse(readFileSync(file, 'utf8')), isTrusted]).toEqual([{ keep: ['cache'], check: 'npm test' }, false]);
  const untrusted = await zsw(['doctor', '--project']);
  expect([untrusted.code, named(untrusted, 'trust').state, untrusted.json.proposed]).toEqual([1, 'failed', {}]);
});

test('it says what is not installed, why the check failed, and what it was denied', async () => {
  const server = await outsideServer();
  const world = await testWorld({ files: withTest(server.fetch(), { dependencies: { absent: '1' } }) });
  const { screen } = await inTerminal(world, ['doctor', '--project']);
  expect(screen).toMatch(/! npm +Its dependencies are not installed/);
  expect(screen).toMatch(/✗ check +The check command `npm test` exited with 22/);
  expect(screen).toContain('setup: npm install');
  expect(screen).not.toContain('The user denied');

  const [, address] = /zsw permissions --allow-network (\S+)/.exec(screen);
  await world.zsw(['permissions', '--allow-network', address]);
  expect((await world.zsw(['doctor', '--project'])).json).toMatchObject({ ok: true, denied: [] });
  expect(server.seen).toHaveLength(1);
});

test('a failed set-up is explained, an interrupt ends the check, and settings behind a link are left alone', async () => {
  const sleep = sleeper();
  const { zsw, repo, home } = await testWorld({ files: withTest(sleep.command) });
  const running = zsw(['doctor', '--project']);
  await expect.poll(() => running.output.stderr).toContain('Running the check…');
  await expect.poll(sleep.count).toBe(1);
  running.child.kill('SIGINT');
  await expect.poll(sleep.count).toBe(0);

  writeFiles(home.path, { 'linked/config.json': { setup: 'echo "error: no disk"; seq 2000; false' } });
  symlinkSync(join(home.path, 'linked'), join(repo, '.zsw'));
  await zsw(['trust']);
  expect(named(await zsw(['doctor', '--project']), 'worktree').message).toMatch(/exited with 1\.\nerror: no disk\n/);
  expect((await zsw(['doctor', '--project', '--save'])).stderr).toContain('is behind a link');
});
