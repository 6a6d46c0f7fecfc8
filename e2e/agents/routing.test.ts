import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claude } from '../engines/setups/claude.ts';
import { workflowWorld } from '../workflows/support.ts';

const role = (name, fields) => ({
  [`.zsw/agents/${name}.md`]: `---\nname: ${name}\ndescription: A role\n${fields}\n---\nBe brief.\n`,
});
const ROLES = {
  ...role('on-claude', 'engine: claude\nmodel: claude-only'),
  ...role('on-pi', 'engine: pi\nmodel: mock/m2'),
  ...role('on-nothing', 'engine: nothing'),
};
const MISSING = { claude: { path: '~/bin/claude' } };

async function routedWorld(settings, options?) {
  const world = await workflowWorld({ files: ROLES, ...options });
  // Given Claude Code's key, pi would choose a real provider.
  const configure = ({ engines = {}, ...values }) =>
    world.home.write({ '.zsw/config.json': { ...values, engines: { ...engines, pi: { model: 'mock/m1' } } } });
  configure(settings);
  const refusalOf = (name, request) =>
    world.call(name, { cwd: world.repo, task: 'Hello', ...request }).catch((error) => error);
  return { ...world, configure, refusalOf, count: async () => (await world.call('runs.list', {})).runs.length };
}

test('the call outranks the agent file, which outranks the default', async () => {
  const { run } = await routedWorld(
    { defaultEngine: 'claude', engines: { claude: claude.settings } },
    { engine: claude },
  );
  const ran = { status: 'closed', engineFallback: null };
  expect(await run('«say a»')).toMatchObject({ ...ran, engine: 'claude', runnerKind: 'appserver' });
  expect(await run('b', { agent: 'on-pi', runner: 'spawn' })).toMatchObject({
    ...ran,
    engine: 'pi',
    model: 'mock/m2',
    runnerKind: 'spawn',
  });
  expect(await run('c', { agent: 'on-claude', engine: 'PI' })).toMatchObject({
    ...ran,
    engine: 'pi',
    model: 'mock/m1',
  });
});

test('an engine that is missing gives way to pi unless it was named, or routing is strict', async () => {
  const settings = { defaultEngine: 'claude', engines: { ...MISSING, cluade: { path: '/opt/claude' } } };
  const { run, configure, refusalOf, count, logOf } = await routedWorld(settings);
  const probeFailed = { code: 'engine_probe_failed', remedy: expect.stringContaining('engines.claude.path') };
  expect(await refusalOf('agents.start', { engine: 'claude' })).toMatchObject(probeFailed);
  expect(await refusalOf('agents.attempt', { attempts: 2, engines: ['pi', 'claude'] })).toMatchObject(probeFailed);
  expect(await refusalOf('workflows.start', { workflow: 'parallel', engine: 'claude' })).toMatchObject(probeFailed);
  for (const request of [{ engine: 'nothing' }, { agent: 'on-nothing' }]) {
    expect(await refusalOf('agents.start', request)).toMatchObject({ code: 'engine_not_found' });
  }
  expect(await count()).toBe(0);

  const stoodIn = {
    status: 'closed',
    engine: 'pi',
    model: 'mock/m1',
    engineFallback: 'claude: There is no program at ~/bin/claude.',
  };
  const byDefault = await run('by default');
  expect(byDefault).toMatchObject(stoodIn);
  expect(await logOf(byDefault.id)).toContainEqual(expect.stringContaining('no engine: engines.cluade. Use one of pi'));
  expect(await run('by file', { agent: 'on-claude' })).toMatchObject(stoodIn);

  configure({ defaultEngine: 'claude', engines: MISSING, engineRouting: { strict: true } });
  expect(await refusalOf('agents.start', {})).toMatchObject(probeFailed);
  expect(await refusalOf('agents.start', { agent: 'on-claude' })).toMatchObject(probeFailed);
  expect(await refusalOf('workflows.start', { workflow: 'parallel' })).toMatchObject(probeFailed);
  configure({ defaultEngine: 'nothing' });
  expect(await refusalOf('agents.start', {})).toMatchObject({ code: 'engine_not_found' });
  expect(await count()).toBe(2);
});

test("a workflow's agents are routed by the same rule", async () => {
  const { runScript, agentsOf } = await routedWorld({ defaultEngine: 'claude', engines: MISSING });
  const body = `
    await agent('default')
    await agent('file', { agentType: 'on-claude' })
    await agent('own model', { agentType: 'on-pi' })
    await agent('named', { engine: 'claude' })`;
  const routesOf = async (run) =>
    (await agentsOf(run.id)).map(({ engine, model, engineFallback }) => [engine, model, engineFallback !== null]);

  const byDefault = await runScript(body);
  expect(byDefault).toMatchObject({
    engine: 'pi',
    failure: { message: expect.stringContaining('There is no program') },
  });
  expect(await routesOf(byDefault)).toEqual([
    ['pi', 'mock/m1', true],
    ['pi', 'mock/m1', true],
    ['pi', 'mock/m2', false],
  ]);
  const named = await runScript(body, { engine: 'pi', model: 'mock/m2' });
  expect(await routesOf(named)).toEqual([
    ['pi', 'mock/m2', false],
    ['pi', 'mock/m2', true],
    ['pi', 'mock/m2', false],
  ]);
});

test('a probe is kept until the program or its settings change', async () => {
  const { home, configure, refusalOf, run } = await routedWorld({ engines: MISSING }, { engine: claude });
  const install = (script) => {
    home.write({ 'bin/claude': `#!/bin/sh\n${script}\n` });
    chmodSync(join(home.path, 'bin/claude'), 0o755);
  };
  const whyNot = async () => (await refusalOf('agents.start', { engine: 'claude' })).message;

  install('echo >> "$HOME/probes"; echo "broken at probe $(grep -c "" "$HOME/probes")" >&2; exit 1');
  expect([await whyNot(), await whyNot()]).toEqual(Array(2).fill(expect.stringContaining('broken at probe 1')));
  configure({ engines: { claude: { ...MISSING.claude, concurrency: 1 } } });
  expect(await whyNot()).toContain('broken at probe 2');
  install(`exec '${claude.settings.path}' "$@"`);
  expect(await run('«say mended»', { engine: 'claude' })).toMatchObject({ status: 'closed', output: 'mended' });
});
