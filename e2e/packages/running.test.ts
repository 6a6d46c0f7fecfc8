import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { nextStep } from '@zsw/core/contract';
import { HttpFailure } from '@zsw/scripted-model';
import { writeFiles } from '@zsw/test-kit';
import { expect, test } from 'vitest';
import { taskOf } from '../workflows/support.ts';
import { answer, packageOf, sharedPackageWorlds, textOf } from './support.ts';

const world = sharedPackageWorlds();
const statesOf = (run) => run.package.phases.map(({ state }) => state);

test('phases get the answers that they need, fan out, and fill a folder that git does not see', async () => {
  const phases = [
    { name: 'sum', needs: ['each'], prompt: 'Sum up. «say all seen»', output: 'notes/sum.md' },
    { name: 'each', needs: 'look', forEach: 'inputs.files', prompt: '«say saw {{item}}»', output: 'each.json' },
    { name: 'look', prompt: '«run echo proof > {{run.folder}}/evidence/proof.txt; echo no > file.txt»«say looked»' },
  ];
  const inputs = { files: { type: 'list', required: true } };
  const { finish, model, home, repo, read, call } = await world({
    files: {
      '.zsw/config.json': { artifactRoot: 'runs' },
      ...packageOf('tour', { access: 'read-only', inputs, phases }, {}, '.opencode/workflows'),
    },
  });
  const run = await finish('tour', { args: { files: 'a,b' }, access: 'full' });

  expect(run).toMatchObject({
    status: 'closed',
    failure: null,
    access: 'read-only',
    runDir: join(repo, 'runs', run.id),
  });
  expect(statesOf(run)).toEqual(['done', 'done', 'done']);
  expect(taskOf(model.requests.at(-1))).toBe('Sum up. «say all seen»\n\n## From the phase "each"\n\nsaw a\n\nsaw b');
  expect(readdirSync(run.runDir)).toEqual(['.gitignore', 'artifacts', 'cache', 'evidence', 'logs', 'results']);
  expect(JSON.parse(read(run.runDir, 'artifacts/each.json'))).toEqual(['saw a', 'saw b']);
  expect(read(run.runDir, 'results/report.md')).toContain('## Conclusion\n\nall seen');
  expect((await call('workflows.artifacts', { id: run.id })).map(({ name }) => name)).toEqual([
    ...['each.json', 'notes/sum.md', 'evidence/proof.txt', 'results/report.md', 'results/result.json'],
  ]);
  expect(home.git(repo, 'status', '--porcelain')).toBe('');

  await call('runs.delete', { id: run.id });
  expect(readdirSync(join(repo, 'runs'))).toEqual([]);
  expect(existsSync(join(home.path, '.zsw/state/packages', run.id))).toBe(false);
});

test('an artifactRoot is refused in a protected folder, and outside the project until that very one is trusted', async () => {
  const { finish, call, repo } = await world({
    files: packageOf('p', { script: 'main.js' }, { 'main.js': 'return 1' }),
  });
  const runIn = (artifactRoot) => {
    writeFiles(repo, { '.zsw/config.json': { artifactRoot } });
    return finish('p').then(
      ({ runDir }) => dirname(runDir),
      ({ code }) => code,
    );
  };
  const outside = join(repo, '../outside');
  expect(await runIn('.zsw/runs')).toBe('invalid_settings');
  expect(await runIn('.git/runs')).toBe('invalid_settings');
  expect(await runIn('../outside')).toBe('not_trusted');
  expect((await call('access.trust', { cwd: repo })).allows).toEqual([{ kind: 'artifactRoot', subject: outside }]);
  expect(await runIn('../outside')).toBe(outside);
  expect(await runIn('../another')).toBe('not_trusted');
});

test('a failed check is retried, and a resume goes on with the package as it was, even with its folder gone', async () => {
  const build = { name: 'build', agent: 'maker', prompt: '«say built»', output: 'build.md', approve: true };
  const files = packageOf(
    'strict',
    {
      phases: [
        { ...build, check: 'hooks/check.sh' },
        { name: 'ship', needs: ['build'], agent: 'maker', prompt: '«say shipped»' },
      ],
    },
    {
      'agents/maker.md': 'You are the first maker.',
      'hooks/check.sh': '\uFEFFtest -f "$ZSW_RUN_DIR/artifacts/build.md" || exit 7\r\ncat mended\r\n',
    },
  );
  const { finish, trust, signOff, call, wait, model, repo, read } = await world({ files });
  await trust('strict');
  const failed = await finish('strict');
  const { id, runDir } = failed;

  expect(failed).toMatchObject({ status: 'error', failure: { code: 'check_failed' }, agents: { total: 2 } });
  expect(nextStep(failed.package)).toEqual({ kind: 'mend', phases: ['build'] });
  expect(taskOf(model.requests[1])).toMatch(/## The check failed\n\n\$ hooks\/check.sh\n.*mended: No such file/);
  expect(read(runDir, 'evidence/build-check-2.log')).toContain('(exit code 1)');

  rmSync(runDir, { recursive: true });
  rmSync(join(repo, '.zsw/workflows/strict'), { recursive: true });
  writeFiles(repo, { mended: '' });
  await call('workflows.resume', { id });
  const asking = await signOff(id, 'deny');
  expect(asking.requests[0].subject).toContain(join(runDir, 'artifacts/build.md'));
  expect(nextStep(asking.package)).toEqual({ kind: 'sign-off', phases: ['build'] });
  expect((await wait(id)).failure.code).toBe('declined');
  expect(model.requests).toHaveLength(2);

  await call('workflows.resume', { id });
  await signOff(id);
  expect(await wait(id)).toMatchObject({ status: 'closed', structured: { final: 'shipped' } });
  expect(model.requests).toHaveLength(3);
  expect(textOf(model.requests[2])).toContain('You are the first maker.');
});

test('a budget pauses a package, and --from pays only for the phase that was edited', async () => {
  const manifest = (last) => ({
    hooks: { beforePhase: 'echo steady' },
    knowledge: ['facts.md'],
    phases: [
      { name: 'one', agent: 'maker', prompt: '«run echo 1 >> count»«say one»' },
      { name: 'two', needs: ['one'], prompt: last },
    ],
  });
  const files = { 'agents/maker.md': 'Make.', 'facts.md': 'Old facts' };
  const { begin, finish, trust, recordWhere, resume, repo } = await world({
    files: packageOf('pair', manifest('«say two»'), files),
  });
  await trust('pair');
  const id = await begin('pair', { limits: { maxAgents: 1 } });
  expect(statesOf(await recordWhere(id, (run) => run.waitingFor === 'budget'))).toEqual(['done', 'working']);
  await resume(id, { maxAgents: 2 });

  writeFiles(repo, packageOf('pair', manifest('«say two»'), { ...files, 'README.md': 'Notes' }));
  const again = await finish('pair');
  expect((await finish('pair', { from: again.id })).agents).toMatchObject({ total: 2, reused: 2 });

  writeFiles(repo, packageOf('pair', manifest('«say better»')));
  const edited = await finish('pair', { from: again.id });
  expect(edited).toMatchObject({ agents: { reused: 1 }, structured: { final: 'better' } });

  writeFiles(repo, packageOf('pair', manifest('«say better»'), { 'facts.md': 'New facts' }));
  expect((await finish('pair', { from: edited.id })).agents.reused).toBe(0);
});

test("hooks surround a script's phases, add what they print, and take inputs as text", async () => {
  const trace = 'echo "$ZSW_HOOK $ZSW_PHASE $ZSW_STATUS" >> "$ZSW_RUN_DIR/cache/trace"';
  const files = packageOf(
    'scripted',
    {
      inputs: { word: {} },
      script: 'main.js',
      hooks: {
        beforeRun: [trace, `echo noise >&2; echo {{inputs.word}} "<{{inputs.word}}>" '[{{inputs.word}}]'`],
        beforePhase: trace,
        afterPhase: [trace, 'echo "$ZSW_PHASE is over"'],
        afterRun: trace,
      },
    },
    {
      'main.js': "phase('A'); await say('a')\nphase('B'); await say('b')\nimport { say } from './lib/say.js'\nnull.x",
      'lib/say.js': "import word from './word.js'\nexport const say = (text) => agent(word + ' ' + text + '»')",
      'lib/word.js': "export default '«say'",
    },
  );
  const { finish, trust, model, read } = await world({ files });
  await trust('scripted');
  const word = `it's  "$(echo x)"`;
  const run = await finish('scripted', { args: { word } });

  expect(run.failure.message).toMatch(/TypeError.*scripted\/main\.js:4\)$/);
  expect(taskOf(model.requests[1])).toBe(`«say b»\n\n## Context\n\n${word} <${word}> [${word}]\n\nA is over`);
  expect(read(run.runDir, 'cache/trace').trim().split(/ *\n/)).toEqual([
    ...['beforeRun', 'beforePhase A', 'afterPhase A', 'beforePhase B', 'afterRun  failed'],
  ]);
  expect(read(run.runDir, 'logs/run.log')).toContain('noise');

  const { failure } = await finish('scripted', { args: { word: 'x'.repeat(32_001) } });
  expect(failure).toMatchObject({ code: 'hook_failed', message: expect.stringContaining('longer than 32000') });
});

test('afterRun and beforeResume surround each break in a run, and a second cancel stops afterRun', async () => {
  const afterRun = 'echo $ZSW_STATUS {{run.task}} >> trace; while test -f stall; do sleep 0.1; done';
  const beforeResume = 'echo again {{run.task}} >> trace; test ! -f broken';
  const manifest = { hooks: { beforeRun: 'test -f ready', beforeResume, afterRun }, script: 'main.js' };
  const files = packageOf('tidy', manifest, { 'main.js': "await ask('Well?', { signOff: true })" });
  const { finish, trust, call, resume, signOff, wait, recordWhere, repo, read } = await world({ files });
  await trust('tidy');
  const { id } = await finish('tidy', { task: 'first' });
  expect((await resume(id)).failure.code).toBe('hook_failed');

  writeFiles(repo, { ready: '', stall: '' });
  await call('workflows.resume', { id });
  await recordWhere(id, (run) => run.requests.length > 0);
  const cancelling = call('runs.cancel', { id });
  await expect.poll(() => read(repo, 'trace')).toContain('cancelled');
  await Promise.all([cancelling, call('runs.cancel', { id })]);
  expect((await wait(id)).status).toBe('cancelled');
  expect(read(repo, 'trace')).toBe('failed first\nfailed first\ncancelled first\n');

  for (const name of ['ready', 'stall', 'trace']) rmSync(join(repo, name));
  writeFiles(repo, { broken: '' });
  expect((await resume(id)).failure.message).toContain('The beforeResume hook');
  rmSync(join(repo, 'broken'));
  await call('workflows.resume', { id });
  await signOff(id);
  expect((await wait(id)).status).toBe('closed');
  expect(read(repo, 'trace')).toBe('again first\nfailed first\nagain first\nok first\n');
});

test('the CLI says what is missing or untrusted before any agent starts, and how to steer the run', async () => {
  const manifest = {
    inputs: { origin: { required: true }, target: { required: true } },
    hooks: { beforeRun: 'hooks/hello.js' },
    phases: [
      { name: 'first', agent: 'helper', prompt: '«say {{inputs.target}}»' },
      { name: 'second', needs: 'first', prompt: '«say done»' },
    ],
  };
  const { zsw, begin, model, repo } = await world({
    files: packageOf('greet', manifest, { 'hooks/hello.js': 'console.log("hello")' }),
  });
  const args = { origin: 'a', target: 'b' };
  const refusal = (workflow, more = { args }) =>
    begin(workflow, more).catch((error) => `${error.message} ${error.remedy}`);

  for (const near of ['Greet', 'gree', 'manifest']) expect(await refusal(near)).toContain('There is no workflow named');
  expect(await refusal('greet', {})).toMatch(/needs the inputs "origin", "target".*--origin.*\n.*--target/);
  expect(await refusal('greet')).toContain(
    `"helper". Searched:\n  ${repo}/.zsw/workflows/greet/agents\n  ${repo}/.agents/agents`,
  );
  writeFiles(repo, { '.claude/agents/helper.md': 'Help.' });
  expect(await refusal('greet')).toContain('zsw trust --package greet');
  expect(await begin('greet', { args, dryRun: true })).toMatch(/^wf-/);
  expect((await zsw(['trust'])).json.packages).toMatchObject([
    { trust: 'trusted', programs: [{ command: 'hooks/hello.js' }] },
  ]);
  expect(model.requests).toEqual([]);

  const { code, stderr, json } = await zsw(['run', 'greet', '--origin', 'a', '--target', 'b']);
  expect(code).toBe(0);
  expect(stderr).toContain(`Phases: first (helper), second\nRun folder: ${json.runDir}\n`);
  expect(stderr).toContain(
    `zsw pause --id ${json.runId}, zsw resume --id ${json.runId}, zsw cancel --id ${json.runId}`,
  );
  expect(taskOf(model.requests[0])).toBe('«say b»\n\n## Context\n\nhello');

  writeFiles(repo, { '.zsw/workflows/greet/hooks/hello.js': 'console.log("changed")' });
  expect(await refusal('greet')).toContain('have changed since you trusted them');
});

test("the run's folder has the whole of a long log", async () => {
  const main = "for (let n = 0; n < 300; n++) log(n + ' ' + 'x'.repeat(2000))";
  const { finish, read } = await world({ files: packageOf('chatty', { script: 'main.js' }, { 'main.js': main }) });
  const lines = read((await finish('chatty')).runDir, 'logs/run.log')
    .trim()
    .split('\n');
  expect(lines.map((line) => Number(line.split(' ')[1]))).toEqual([...Array(300).keys()]);
});

test('lessons for a package outside any repository are a patch file', async () => {
  const script = (request) =>
    taskOf(request).includes('Propose additions') ? answer({ lessons: ['Look first.', 'Old one.'] }) : undefined;
  const { finish, home, read } = await world({ script });
  const manifest = { knowledge: 'notes.md', lessons: 'notes.md', phases: [{ name: 'go', prompt: '«say gone»' }] };
  home.write(packageOf('mine', manifest, { 'notes.md': '- Old one.\r\n' }));
  const { lessons } = (await finish('mine')).package;
  const folder = join(home.path, '.zsw/workflows/mine');

  expect(lessons.agentId).toBeNull();
  expect(read(folder, 'notes.md')).toBe('- Old one.\r\n');
  home.git(folder, 'apply', lessons.file);
  expect(read(folder, 'notes.md')).toBe('- Old one.\r\n- Look first.\r\n');
});

test('a failed agent holds back only what needs it, and a pause holds back checks too', async () => {
  let isDown = true;
  const script = (request) => {
    if (isDown && taskOf(request).includes('flaky')) throw new HttpFailure(400);
  };
  const phases = [
    { name: 'each', forEach: ['firm', 'flaky'], prompt: '«hold {{item}}»«say {{item}}»', check: 'touch {{item}}' },
    { name: 'after', needs: 'each', prompt: '«say after»' },
    { name: 'apart', prompt: '«say apart»' },
  ];
  const files = packageOf('shaky', { phases });
  const { finish, trust, call, resume, recordWhere, model, repo } = await world({ files, script });
  await trust('shaky');
  model.release('firm');
  const { id, ...failed } = await finish('shaky');
  expect(failed).toMatchObject({ status: 'error', failure: { message: 'The phase "each" failed.' } });
  expect(statesOf(failed)).toEqual(['failed', 'waiting', 'done']);

  isDown = false;
  expect(statesOf(await call('workflows.resume', { id }))).toEqual(['waiting', 'waiting', 'done']);
  await model.reached('flaky');
  await call('workflows.pause', { id });
  model.release('flaky');
  await recordWhere(id, (run) => run.agents?.done === 3);
  expect(['firm', 'flaky'].map((name) => existsSync(join(repo, name)))).toEqual([true, false]);
  expect(await resume(id)).toMatchObject({ status: 'closed', structured: { outputs: { each: ['firm', 'flaky'] } } });
  expect(existsSync(join(repo, 'flaky'))).toBe(true);
});

test('a pinned source is fetched only after trust, and a run in a worktree leaves only its work in the patch', async () => {
  const { finish, trust, home, repo, model, read } = await world({
    files: { '.zsw/config.json': { artifactRoot: 'runs' } },
  });
  const source = home.createRepo({ 'far/SKILL.md': '---\ndescription: From afar\n---\n' }, 'skills');
  const skills = { shared: 'far', sources: [{ git: source, commit: home.git(source, 'rev-parse', 'HEAD').trim() }] };
  const manifest = { skills, phases: [{ name: 'unused', prompt: 'Never', check: 'true' }] };
  writeFiles(repo, packageOf('remote', manifest, { 'commands/make.md': '«run touch $ARGUMENTS»«say made»' }));
  await expect(finish('remote:make')).rejects.toMatchObject({ code: 'not_trusted' });
  expect((await finish('remote:make', { dryRun: true })).status).toBe('closed');
  const sources = join(home.path, '.zsw/state/sources');
  expect(existsSync(sources)).toBe(false);

  await trust('remote');
  const run = await finish('remote:make', { task: 'made.txt', worktree: true });

  expect(run).toMatchObject({ status: 'closed', workflow: 'remote:make', patch: { files: 1 } });
  expect(read(run.patch.file)).toContain('b/made.txt');
  expect(textOf(model.requests[0])).toContain('From afar');
  expect(readdirSync(sources)).toHaveLength(1);
});
