import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import { afterAll, expect, test } from 'vitest';
import { outsideServer } from '../access/fixture.ts';
import { driver, sleeper } from '../support/runs.ts';
import { createWorld } from '../support/world.ts';

const write = (path, content) => `«call write ${JSON.stringify({ path, content })}»`;
const script = ({ messages }) =>
  messages.at(-1).text.includes('These files conflict')
    ? [{ tool: 'write', input: { path: 'a.txt', content: 'both\n' } }]
    : undefined;

const world = await createWorld({ script });
afterAll(() => world.dispose());
const client = await world.connect();

/** A repository of the test's own, on the one host. */
function project(files?) {
  const repo = world.home.createRepo(files, randomUUID());
  return {
    ...world,
    ...driver(client, repo),
    repo,
    zsw: (args, options?) => world.zsw(args, { cwd: repo, ...options }),
  };
}

test('a patch is printed, applied by path, undone, discarded and committed from the command line', async () => {
  const { zsw, run, repo, home } = project({ 'src/a.txt': 'a\n' });
  const { id, patch } = await run(String.raw`«run printf 'caf\351\r\n' >> src/a.txt; echo b > b.txt»`, {
    worktree: true,
  });
  const status = () => home.git(repo, 'status', '--porcelain');

  const { bytes } = await zsw(['diff', '--id', id]);
  expect(bytes).toEqual(readFileSync(patch.file));
  execFileSync('git', ['apply', '--check'], { cwd: repo, env: home.env, input: bytes, stdio: 'pipe' });

  expect([(await zsw(['apply', '--id', id, '--path', ''])).stderr, status()]).toEqual([
    expect.stringContaining('--path is empty'),
    '',
  ]);
  const partly = await zsw(['apply', '--id', id, '--path', 'a.txt'], { cwd: join(repo, 'src') });
  expect([partly.code, partly.json, status()]).toEqual([0, { applied: [id], rejected: [] }, ' M src/a.txt\n']);
  expect(readFileSync(join(repo, 'src/a.txt'), 'latin1')).toBe('a\ncaf\xe9\r\n');
  expect([(await zsw(['undo', '--id', id])).json, status()]).toEqual([{ id, files: ['src/a.txt'] }, '']);

  expect((await zsw(['discard', '--id', id])).json.state).toBe('discarded');
  expect((await zsw(['discard', '--id', id, '--restore'])).json.state).toBe('pending');
  await zsw(['apply', '--id', id, '--branch', 'mine']);
  expect([home.git(repo, 'show', 'mine:b.txt'), status()]).toEqual(['b\n', '']);
});

test("a workflow's id stands for its agents' patches, whose landing can be undone after it is deleted", async () => {
  const flow = `export const meta = { name: 'flow', description: 'Writes' }
    for (const name of ['a.txt', 'b.txt']) await agent('«run echo agent > ' + name + '»', { isolation: 'worktree' })`;
  const { zsw, repo, home } = project({ 'a.txt': 'a\n', 'flow.js': flow, '.zsw/config.json': { check: 'true' } });
  await zsw(['trust']);
  const json = async (...args) => (await zsw(args)).json;
  const status = () => home.git(repo, 'status', '--porcelain');
  const { runId: id } = await json('run', './flow.js');

  const { applied } = await json('apply', '--id', id, '--check');
  expect([applied.length, status()]).toEqual([2, ' M a.txt\n?? b.txt\n']);
  expect((await json('undo', '--id', id)).files).toEqual(['a.txt', 'b.txt']);
  await zsw(['apply', '--id', id]);
  home.git(repo, 'clean', '-f');
  expect((await zsw(['delete', '--id', id])).stderr).toContain('is not applied');
  expect((await json('discard', '--id', id)).state).toBe('discarded');
  const [{ entry, ids }] = (await json('undo', '--list', '--id', id)).entries;
  expect([ids, (await zsw(['delete', '--id', id])).code]).toEqual([applied, 0]);

  const folder = join(home.path, randomUUID());
  await zsw(['undo', '--entry', String(entry), '--copy-to', folder]);
  await zsw(['undo', '--entry', String(entry)]);
  expect([readFileSync(join(folder, 'a.txt'), 'utf8'), status()]).toEqual(['a\n', '']);
});

test('a run without a patch says why, and deleting it leaves the repository alone', async () => {
  const { zsw, run, repo } = project();
  const inPlace = await run(write('made.txt', 'x'));
  const idle = await run('«say Nothing to do»', { worktree: true });
  expect(await zsw(['apply', '--id', inPlace.id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('had no worktree'),
  });
  expect(await zsw(['diff', '--id', idle.id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('changed no files'),
  });
  expect((await zsw(['undo', '--id', 'sa-0'])).stderr).toContain('run_not_found');
  expect((await zsw(['delete', '--id', inPlace.id])).code).toBe(0);
  expect(readFileSync(join(repo, 'made.txt'), 'utf8')).toBe('x');
});

test('a conflict exits 1, and a redo has the agent settle it', async () => {
  const { zsw, run, wait, repo } = project({ 'a.txt': 'a\n' });
  const { id } = await run(write('a.txt', 'agent\n'), { worktree: true });
  writeFiles(repo, { 'a.txt': 'mine\n' });
  const refused = await zsw(['apply', '--id', id]);
  expect([refused.code, refused.json.rejected]).toEqual([1, [{ id, reason: 'conflict', files: ['a.txt'] }]]);

  expect((await zsw(['redo', '--id', id])).json.conflicts).toEqual(['a.txt']);
  await wait(id);
  expect((await zsw(['apply', '--id', id])).code).toBe(0);
  expect(readFileSync(join(repo, 'a.txt'), 'utf8')).toBe('both\n');
});

test('twenty-five patches land in one action, which names two conflicts and the one that fails the check', async () => {
  const { zsw, start, call, repo } = project({ 'mine.txt': 'a\n', 'shared.txt': 'a\n' });
  const special = { 3: 'mine.txt', 5: 'shared.txt', 11: 'shared.txt', 17: 'broken.txt' };
  const paths = Array.from({ length: 25 }, (_, index) => special[index] ?? `part-${index}.txt`);
  const ids = await Promise.all(paths.map((path, index) => start(write(path, `${index}\n`), { worktree: true })));
  await call('runs.wait', { ids });
  writeFiles(repo, { 'mine.txt': 'mine\n' });

  const check = 'touch litter; ! ls broken.txt';
  const { code, json } = await zsw(['apply', ...ids.flatMap((id) => ['--id', id]), '--check', check]);
  expect(json.rejected).toEqual([
    { id: ids[3], reason: 'conflict', files: ['mine.txt'] },
    { id: ids[11], reason: 'conflict', files: ['shared.txt'] },
    { id: ids[17], reason: 'check-failed', files: ['broken.txt'], output: 'broken.txt\n' },
  ]);
  expect([code, json.applied]).toEqual([1, ids.filter((_, index) => ![3, 11, 17].includes(index))]);
  expect([...paths, 'litter'].filter((path) => !existsSync(join(repo, path)))).toEqual(['broken.txt', 'litter']);
  expect(readFileSync(join(repo, 'shared.txt'), 'utf8')).toBe('5\n');

  await call('patches.undo', { id: ids[8] });
  expect([7, 8, 9].map((index) => existsSync(join(repo, paths[index])))).toEqual([true, false, true]);
});

test("a check vouches only for the files that it saw, and the project's own needs trust", async () => {
  const { zsw, run, call, repo } = project({ '.zsw/config.json': { check: 'test -e new.txt' } });
  const { id } = await run(write('new.txt', 'x'), { worktree: true });
  const checkAhead = () => zsw(['apply', '--id', id, '--check', '--dry-run']);
  const shown = async () => (await call('patches.preview', { id })).check;

  expect([(await checkAhead()).stderr, await shown()]).toEqual([expect.stringContaining('not_trusted'), null]);
  await zsw(['trust']);
  expect((await checkAhead()).code).toBe(0);
  expect([await shown(), existsSync(join(repo, 'new.txt'))]).toEqual([
    { command: 'test -e new.txt', passed: true, output: '' },
    false,
  ]);
  writeFiles(repo, { 'later.txt': 'x' });
  expect(await shown()).toBeNull();
});

test('an edit made during a check is checked too', async () => {
  const { run, call, repo } = project();
  const { id } = await run(write('new.txt', 'x'), { worktree: true });
  const sleep = sleeper();
  const check = `test ! -e bad.txt && { ${sleep.command} || true; }`;
  const landing = call('patches.apply', { ids: [id], check });
  await expect.poll(sleep.count).toBe(1);
  writeFiles(repo, { 'bad.txt': 'x' });
  sleep.end();
  expect((await landing).rejected).toMatchObject([{ id, reason: 'check-failed' }]);
});

test('set-up runs after trust and stays out of the patch, and its failure spends no tokens', async () => {
  const setup = 'echo installing; echo lock > made-by-setup; test ! -e broken';
  const { zsw, run, start, call, repo, model, terminalShows } = project({ '.zsw/config.json': { setup } });
  await expect(start('Go', { worktree: true })).rejects.toMatchObject({ code: 'not_trusted' });
  await zsw(['trust']);
  const { id } = await run('«run cp made-by-setup copy»', { worktree: true });
  await terminalShows(id, /^installing/m);
  expect((await call('patches.files', { id })).files.map(({ path }) => path)).toEqual(['copy']);

  const requests = model.requests.length;
  writeFiles(repo, { broken: '' });
  expect(await run('Go', { worktree: true })).toMatchObject({ status: 'error', failure: { code: 'setup_failed' } });
  expect(model.requests).toHaveLength(requests);
});

test('an apply can be stopped while it waits or checks, and writes nothing', async () => {
  const { run, call, repo } = project();
  const { id } = await run(write('new.txt', 'x'), { worktree: true });
  const { command, count } = sleeper();
  const outcomes = {
    checking: call('patches.apply', { ids: [id], check: command, landingId: 'checking' }).catch(({ code }) => code),
    waiting: call('patches.apply', { ids: [id], landingId: 'waiting' }).catch(({ code }) => code),
  };
  await expect.poll(count).toBe(1);
  for (const landingId of ['waiting', 'checking']) {
    await call('patches.stop', { landingId });
    expect(await outcomes[landingId]).toBe('interrupted');
  }
  expect([count(), existsSync(join(repo, 'new.txt'))]).toEqual([0, false]);
});

test('the check of a run with full access, and its set-up, are in the sandbox and show what they ask', async () => {
  const { zsw, run, home, repo } = project();
  const { id } = await run(write('new.txt', 'x'), { worktree: true, access: 'full' });
  const server = await outsideServer();
  const escaped = join(home.path, '.bashrc');
  writeFiles(repo, { '.zsw/config.json': JSON.stringify({ setup: `echo >> ${escaped}; true` }) });
  await zsw(['trust']);
  const applying = zsw(['apply', '--id', id, '--check', `test ! -e new.txt || ${server.fetch()}`]);
  await expect.poll(() => applying.output.stderr).toContain(`${id} asks to connect to`);
  await zsw(['answer', '--id', id, '--deny']);
  expect((await applying).json.rejected).toMatchObject([{ id, reason: 'check-failed' }]);
  expect([server.seen, existsSync(escaped)]).toEqual([[], false]);
});

test('--base starts an agent, its attempts, its fork and a workflow from a commit', async () => {
  const { zsw, repo, home } = project({ 'a.txt': 'first\n' });
  const commit = home.git(repo, 'rev-parse', 'HEAD').trim();
  home.git(repo, 'tag', 'v1');
  const flow = (inputs) => `export const meta = { name: 'flow', description: 'Reads', inputs: ${inputs} }
    return [args?.base ?? null, await agent('«run cat a.txt»')]`;
  writeFiles(repo, { 'a.txt': 'second\n', 'flow.js': flow('{}'), 'own.js': flow("{ base: { type: 'string' } }") });
  const json = async (...args) => (await zsw(args)).json;
  const task = ['--wait', '--task', '«run cat a.txt; echo new > b.txt»'];

  const [{ subagentId: id, result }] = (await json('start', '--base', 'v1', ...task)).results;
  expect(result).toContain('first');
  expect(await json('status', '--id', id)).toMatchObject({ base: { ref: 'v1', commit }, patch: { files: 1 } });
  expect((await json('start', '--fork', id, ...task)).results[0].result).toContain('first');
  expect((await zsw(['start', '--attempts', '2', '--base', 'v1', ...task])).stdout.match(/first/g)).toHaveLength(2);
  expect((await json('run', './flow.js', '--base', 'v1')).result).toEqual([null, expect.stringContaining('first')]);
  expect((await json('run', './own.js', '--base', 'v1')).result).toEqual(['v1', expect.stringContaining('second')]);
  expect((await zsw(['start', '--base', 'v2', ...task])).stderr).toContain('names no commit');
});
