import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedHost } from '../support/shared-host.ts';
import { inTerminal } from './terminal.ts';

const { testWorld } = sharedHost();

const script = (meta, body) =>
  `export const meta = ${JSON.stringify({ description: 'For a test', ...meta })}\n${body}\n`;

const files = {
  '.zsw/workflows/each.js': script(
    { name: 'each', inputs: { prompts: { type: 'list', description: 'One for each agent', required: true } } },
    "phase('Ask'); log('Asking'); return await parallel(args.prompts.map((prompt) => () => agent(prompt)))",
  ),
  '.zsw/workflows/echo.js': script(
    {
      name: 'echo',
      inputs: {
        maxRounds: { type: 'number', description: 'How often', default: 5 },
        noCache: { type: 'boolean', description: 'Start afresh' },
        items: { type: 'list', description: 'What to look at' },
        model: { type: 'string', description: 'Which make of car' },
      },
    },
    'return args',
  ),
  'plain.js': script({ name: 'plain' }, 'return { args }'),
};

test('run prints the result, and workflow shows the run with the fields of zsw 1.0', async () => {
  const { zsw, repo } = await testWorld({ files });
  const { code, json, stderr } = await zsw(['run', 'each', '--prompts', '«say a»,«say b»']);
  const { runId, outputFile, runDir } = json;

  expect(code).toBe(0);
  expect(json).toEqual({
    ...{ runId, workflow: 'each', status: 'closed', outputFile, error: null, errorCode: null },
    ...{ result: ['a', 'b'], patchFile: null, runDir, agents: { total: 2, failed: 0, reused: 0 } },
  });
  expect(stderr).toMatch(/^\[\d{4}-.*Z\] Ask: ok$/m);
  expect((await zsw(['resume', '--id', runId])).json).toEqual(json);
  expect((await zsw(['workflow', '--action', 'list'])).json).toMatchObject([
    { runId, workflow: 'each', status: 'closed' },
  ]);
  expect((await zsw(['workflow', '--action', 'status', '--id', runId])).json).toMatchObject({
    ...{ runId, subagentId: runId, recordType: 'workflow', workdir: repo, outputFile },
    progress: expect.arrayContaining([expect.stringMatching(/\] Asking$/)]),
  });
  expect((await zsw(['list'])).json).toEqual([]);
  expect((await zsw(['list', '--all'])).json).toMatchObject([{ runId }]);
  expect((await zsw(['list', '--parent', runId])).json).toHaveLength(2);
  expect((await zsw(['run', '--from', runId])).json).toMatchObject({ result: ['a', 'b'], agents: { reused: 2 } });
});

test("a workflow's inputs are flags, and other flags are refused", async () => {
  const { zsw } = await testWorld({ files });
  const result = async (words) => (await zsw(words.split(' '))).json.result;
  expect(await result('run echo --no-cache --items a,b --json')).toEqual({
    maxRounds: 5,
    noCache: true,
    items: ['a', 'b'],
  });
  expect(await result('workflow --max-rounds -2 --workflow echo --args {"items":["c"]}')).toEqual({
    maxRounds: -2,
    items: ['c'],
  });
  expect(await result('run plain.js --args [1,null]')).toEqual({ args: [1, null] });
  expect((await zsw(['run', 'echo', '--help'])).stdout).toMatch(/--max-rounds <n> +How often \(default: 5\)/);

  for (const [words, cause] of [
    ['run echo --max-round 2', /'--max-round'.*--max-rounds/],
    ['run echo --max-rounds many', /--max-rounds as a number/],
    ['run echo --model mock/m2', /input "model".*--args/],
    ['run plain.js --deep', /Unknown option '--deep'/],
    ['run echo --args {oops}', /must be JSON/],
    ['run each', /prompts/],
    ['run', /Name a workflow/],
    ['run absent', /workflow_not_found/],
    ['run echo --workdir absent', /directory_not_found/],
    ['workflow --action list --verbose', /--verbose/],
    ['workflow --action abort', /needs --id/],
  ]) {
    const { code, stderr } = await zsw(words.split(' '));
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(cause) });
  }
  expect((await zsw(['list', '--all'])).json).toHaveLength(3);
});

test('failed agents give exit 3, until they are skipped', async () => {
  const { zsw } = await testWorld({ files });
  const { code, json, stderr } = await zsw(['run', 'each', '--prompts', '«say a»,«fail 400»']);
  expect({ code, json }).toMatchObject({
    code: 3,
    json: { status: 'closed', result: ['a', null], agents: { failed: 1 } },
  });
  expect(stderr).toContain('1 of 2 agents failed');
  expect((await zsw(['wait', '--id', json.runId])).code).toBe(3);

  const [{ subagentId }] = (await zsw(['list', '--parent', json.runId, '--status', 'error'])).json;
  expect((await zsw(['workflow', '--action', 'skip', '--id', subagentId])).json.runId).toBe(json.runId);
  expect((await zsw(['wait', '--id', json.runId])).code).toBe(0);
});

test('a branch that throws gives exit 3, though no agent failed', async () => {
  const body = 'return pipeline([{ name: "a" }, {}, {}], ({ name }) => name.trim())';
  const { zsw } = await testWorld({ files: { 'slip.js': script({ name: 'slip' }, body) } });
  const { code, json } = await zsw(['run', 'slip.js']);
  expect({ code, json }).toMatchObject({ code: 3, json: { result: ['a', null, null], errorCode: 'branches_failed' } });
  expect(json.error).toMatch(/^2 branches threw.* pipeline\(\) item 1: TypeError/);
});

test('a run outlives the command that started it, and can be paused and aborted from another', async () => {
  const { zsw, model } = await testWorld({ files });
  const starter = zsw(['run', 'each', '--prompts', '«hold forever»']);
  await model.reached('forever');
  await expect.poll(() => starter.output.stderr).toContain('zsw resume --id');
  starter.child.kill('SIGKILL');
  const [, runId] = (await starter).stderr.match(/zsw resume --id (wf-\w+)/);

  expect((await zsw(['pause', '--id', runId])).json).toEqual({ runId, status: 'running', waitingFor: 'resume' });
  expect(await zsw(['wait', '--id', runId, '--timeout-ms', '0'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is paused'),
  });
  expect((await zsw(['resume', '--id', runId, '--detach'])).json).toMatchObject({ runId, status: 'running' });
  expect((await zsw(['workflow', '--action', 'abort', '--id', runId])).json).toMatchObject({
    runId,
    status: 'cancelled',
    aborted: true,
  });
});

test('at its budget a run says how to raise it, and that line works', async () => {
  const { zsw } = await testWorld({ files });
  const starter = zsw(['run', 'each', '--prompts', '«say a»,«say b»', '--max-agents', '1']);
  await expect.poll(() => starter.output.stderr).toContain('reached its budget');
  const [, line] = starter.output.stderr.match(/^ {2}zsw (resume .*)$/m);

  for (const command of [zsw(line.split(' ')), starter]) {
    expect(await command).toMatchObject({ code: 0, json: { result: ['a', 'b'] } });
  }
});

test('a zsw 1.0 module is found where the command is typed, and works in --workdir', async () => {
  const run =
    'async (ctx) => ({ markdown: "# Report", json: { cwd: ctx.cwd, task: ctx.task, items: ctx.params.items } })';
  const module = `module.exports = { name: 'old', description: 'From 1.0', run: ${run} }`;
  const { zsw, home, repo } = await testWorld({ files: { '.agents/workflows/old.js': module } });
  const workdir = home.createRepo({}, 'elsewhere');
  const args = ['workflow', '--workflow', 'script:old', '--task', 'Go', '--workdir', workdir, '--items', '["a","b"]'];
  expect(await zsw(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('not_trusted') });
  await zsw(['trust']);

  const { json } = await zsw(args);
  expect(json).toMatchObject({ workflow: 'script:old', status: 'closed' });
  const [, fenced] = readFileSync(json.outputFile, 'utf8').match(/```json\n(.*)```/s);
  expect(JSON.parse(fenced)).toEqual({ cwd: workdir, task: 'Go', items: ['a', 'b'] });
  expect((await zsw(['workflow', '--action', 'scripts'])).json).toMatchObject({
    builtin: expect.arrayContaining([expect.objectContaining({ name: 'chain' })]),
    scripts: [
      {
        name: 'old',
        description: 'From 1.0',
        source: 'workspace-agents',
        file: join(repo, '.agents/workflows/old.js'),
      },
    ],
  });
});

test('lint exits 1 for a script with errors', async () => {
  const { zsw } = await testWorld({ files: { ...files, 'bad.js': script({ name: 'bad' }, 'return (') } });
  const lint = (file) => zsw(['workflow', '--action', 'lint', '--file', file]);
  expect(await lint('plain.js')).toMatchObject({ code: 0, json: { ok: true, errors: [] } });
  expect(await lint('bad.js')).toMatchObject({ code: 1, json: { ok: false, errors: [{ line: 3 }] } });
});

test('a terminal shows phases advance, within a short window', async () => {
  const world = await testWorld({ files });
  const prompts = ['«say quick»', ...Array.from({ length: 9 }, (_, index) => `«hold slow»«say ${index}»`)];
  const running = inTerminal(world, ['run', 'each', '--prompts', prompts.join()], { rows: 10 });
  await expect.poll(running.screen).toMatch(/█░{9} +1\/10 +Ask\n(.*running.*\n){5}and 4 more$/);

  world.model.release('slow');
  const { code, screen } = await running;
  expect({ code, screen }).toEqual({ code: 0, screen: expect.stringMatching(/^wf-\w+ +closed.*quick/ms) });
  expect(screen).toMatch(/"8"\n\]\n```\n\nThe whole report: .*\.md$/);
  expect(screen).not.toContain('░');
});
