import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import { expect, test } from 'vitest';
import { sharedHost } from '../support/shared-host.ts';
import { FIXTURES } from './fixtures.ts';
import { installed } from './installed.ts';

const { testWorld } = sharedHost();

test.for(Object.keys(FIXTURES))('with %s, an agent and a check run the code of the worktree', async (name) => {
  const { run, own } = FIXTURES[name];
  const { agent, call, change, repo } = await installed(testWorld, FIXTURES[name]);

  const breaking = await agent([run, change(10), run]);
  expect(breaking.answers).toEqual(['42', '50']);
  expect((await call('patches.files', { id: breaking.id })).files.map(({ path }) => path)).toEqual([own]);
  // With no sandbox to hide the checkout, and in the worktree that the first agent built in.
  const sound = await agent([`echo > NOTES; ${change(100)}; ${run}; git checkout -q ${own}`], { access: 'full' });
  expect(sound.answers).toEqual(['140']);

  const check = `(${run}) 2>&1 | grep 'answer 42'`;
  expect(await call('patches.apply', { ids: [sound.id, breaking.id], check })).toMatchObject({
    applied: [sound.id],
    rejected: [{ id: breaking.id, reason: 'check-failed' }],
  });
  expect(readFileSync(join(repo, own), 'utf8')).toContain('2');
});

test('Cargo builds the files of a reused worktree, though the user has built others since', async () => {
  const { run, own } = FIXTURES.Cargo;
  const { agent, change, sh } = await installed(testWorld, FIXTURES.Cargo);
  await agent([`touch -t 202001010000 ${own} src/main.rs Cargo.toml; git status`]);
  expect(sh(`${change(7)}; git commit -qam Seven; ${run}`)).toContain('answer 47');
  expect((await agent([run], { base: 'HEAD~1' })).answers).toEqual(['42']);
});

test("a commit goes through husky's hook, which runs an installed tool", async () => {
  const { agent } = await installed(testWorld, {
    ...FIXTURES.npm,
    files: { ...FIXTURES.npm.files, '.husky/pre-commit': 'tool ./test.js' },
    install: `${FIXTURES.npm.install}; husky`,
  });
  expect((await agent(['git commit --allow-empty -m Nothing'])).answers).toEqual(['42']);
});

test('a checkout that is not installed is named before the model is called, with the line that installs it', async () => {
  const { zsw, repo } = await testWorld({ files: { ...FIXTURES.npm.files, 'package-lock.json': '{}' } });
  const start = () => zsw(['start', '--worktree', '--wait', '--task', '«say Done.»']);
  const { stderr, json } = await start();
  expect(stderr).toContain('"setup": "npm ci"');
  const { json: items } = await zsw(['logs', '--id', json.results[0].subagentId]);
  expect(items.map(({ type }) => type).filter((type) => type !== 'user')).toEqual(['notice', 'text']);

  writeFiles(repo, { 'node_modules/dep/index.js': '' });
  expect((await start()).stderr).toBe('');
});
