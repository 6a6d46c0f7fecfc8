import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedHost } from '../support/shared-host.ts';
import { FIXTURES } from './fixtures.ts';
import { installed } from './installed.ts';

const { testWorld } = sharedHost();

/** With enough files among its packages for an overlay. */
const large = (fixture, folder) =>
  installed(testWorld, {
    ...fixture,
    install: `${fixture.install}\n(cd ${folder}; mkdir .bulk; cd .bulk; seq 2000 | xargs touch)`,
  });

test('large packages take no copy on Linux, and a write there reaches neither the user nor the next run', async () => {
  const fixture = FIXTURES['a Python environment further down, with a finder'];
  const { run } = fixture;
  const packages = 'api/.venv/lib/python3*/site-packages';
  const { agent, call, change, sh } = await large(fixture, packages);

  const writes = [change(10), run, `echo 'N = 1000' > $(echo ${packages}/dep.py)`, run];
  const { id, worktree, answers } = await agent(writes, { conversation: true });
  expect(answers).toEqual(['50', '1010']);
  const [python] = readdirSync(join(worktree, 'api/.venv/lib'));
  const onDisk = readdirSync(join(worktree, 'api/.venv/lib', python, 'site-packages'));
  expect(onDisk.length === 0).toBe(process.platform === 'linux');
  await call('runs.close', { id });

  expect(sh(run)).toContain('answer 42');
  for (const access of ['workspace', 'full']) expect((await agent([run], { access })).answers).toEqual(['42']);
});

test.for([
  ['npm', 'npm install --offline --no-audit ./next.tgz', 'package-lock.json'],
  ['pnpm', 'pnpm add --offline -w ./next.tgz', 'pnpm-lock.yaml'],
])('an agent replaces a dependency with %s, for itself and for the check of its patch', async ([name, add, lock]) => {
  const { run } = FIXTURES[name];
  const { agent, call, sh } = await large(FIXTURES[name], 'node_modules');
  sh(`echo 'module.exports = 70' > package/index.js; sed s/1.0.0/2.0.0/ package/package.json > next
    mv next package/package.json; tar czf next.tgz package`);

  const { id, answers } = await agent([`${add} && ${run}`]);
  expect(answers).toEqual(['72']);
  const { files } = await call('patches.files', { id });
  expect(files.map(({ path }) => path).sort()).toEqual([lock, 'package.json'].sort());
  expect([sh(run), (await agent([run])).answers]).toEqual([expect.stringContaining('answer 42'), ['42']]);
  const check = `${run} | grep 'answer 72'`;
  expect(await call('patches.apply', { ids: [id], check })).toMatchObject({ applied: [id], rejected: [] });
});

test("a workflow's agents get what was installed in the workflow's worktree", async () => {
  const { run } = FIXTURES.npm;
  const { call, home, repo, wait } = await large(FIXTURES.npm, 'node_modules');
  home.write({
    'flow.js': `export const meta = { name: 'flow', description: 'Installs, then tests' }
      await agent("«run echo 'module.exports = 70' > node_modules/dep/index.js»")
      return await agent('«run ${run}»', { isolation: 'worktree' })`,
  });
  const { id } = await call('workflows.start', { workflow: join(home.path, 'flow.js'), cwd: repo, worktree: true });
  expect((await wait(id)).structured).toContain('answer 72');
});
