import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sleeper } from '../support/runs.ts';
import { sharedWorkflowWorlds } from './support.ts';

const sharedWorld = sharedWorkflowWorlds();

const moduleOf = (body) => `module.exports = { name: 'm', description: 'A test', async run(ctx) {\n${body}\n} };`;

async function moduleWorld(options?) {
  const world = await sharedWorld(options);
  let modules = 0;
  async function launchModule(body, options?) {
    world.home.write({ [`.zsw/workflows/m${++modules}.js`]: moduleOf(body) });
    const request = { workflow: `script:m${modules}`, cwd: world.repo, task: 'The task', ...options };
    return (await world.call('workflows.start', request)).id;
  }
  return { ...world, launchModule };
}

test('a module gets the ctx of zsw 1.0, and writes its own report', async () => {
  const { launchModule, wait, resume, logOf, home, repo, model } = await moduleWorld({ files: { 'sub/a.txt': '' } });
  home.write({ '.zsw/workflows/lib/shout.js': 'module.exports = (text) => text.toUpperCase();' });
  const id = await launchModule(
    `ctx.log('begun');
    const good = await ctx.runAgent({ prompt: '«run pwd»', cwd: ctx.cwd + '/sub' });
    const bad = await ctx.runAgent({ prompt: '«fail 400»' });
    const empty = await ctx.runAgent({ prompt: '' }).catch(() => 'rejected');
    return { markdown: require('./lib/shout.js')(ctx.task), json: { good, bad, empty, items: ctx.params.items } };`,
    { args: { items: 'a,b' } },
  );
  const run = await wait(id);
  expect(run.structured.json).toMatchObject({
    good: { ok: true, response: `tool said: ${repo}/sub`, exitCode: 0, timedOut: false, usage: { totalTokens: 220 } },
    bad: { ok: false, exitCode: null, error: expect.stringContaining('400'), stderrTail: null },
    empty: 'rejected',
    items: ['a', 'b'],
  });
  expect(run.output).toMatch(/^THE TASK\n\n```json\n\{/);
  expect(await logOf(id)).toContain('begun');

  model.requests.length = 0;
  expect((await resume(id)).agents.reused).toBe(1);
  expect(model.requests).toHaveLength(1);
});

test("a project's module runs only once the project is trusted", async () => {
  const marker = "require('node:fs').writeFileSync('loaded', '');";
  const { call, wait, repo } = await moduleWorld({
    files: { '.zsw/workflows/own.js': marker + moduleOf("return 'ran'") },
  });
  const start = () => call('workflows.start', { workflow: 'script:own', cwd: repo, task: 't', dryRun: true });
  await expect(start()).rejects.toMatchObject({ code: 'not_trusted' });
  expect(existsSync(join(repo, 'loaded'))).toBe(false);
  await call('access.trust', { cwd: repo });
  expect((await wait((await start()).id)).output).toBe('ran');
});

test('cancelling fires the signal, and ends a module that carries on and its processes', async () => {
  const { launchModule, call, model, repo } = await moduleWorld();
  const sleep = sleeper();
  const id = await launchModule(`
    require('node:child_process').exec('${sleep.command}');
    const { aborted } = await ctx.runAgent({ prompt: '«hold never»' });
    require('node:fs').writeFileSync('seen', String([aborted, ctx.signal.aborted]));
    await new Promise(() => setInterval(() => {}, 1000));`);
  await model.reached('never');
  expect((await call('runs.cancel', { id })).run.status).toBe('cancelled');
  expect(readFileSync(join(repo, 'seen'), 'utf8')).toBe('true,true');
  expect(sleep.count()).toBe(0);
});

test('a module that goes wrong ends with the cause', async () => {
  const { launchModule, wait } = await moduleWorld();
  const causes = {
    'return 42': /must return a string/,
    "throw new Error('gave up')": /gave up/,
    'process.exit(7)': /exited \(7\)/,
    'await new Promise(() => {})': /nothing can settle/,
    'while (true);': /endless loop/,
  };
  for (const [body, cause] of Object.entries(causes)) {
    expect(await wait(await launchModule(body))).toMatchObject({
      status: 'error',
      failure: { message: expect.stringMatching(cause) },
    });
  }
});
