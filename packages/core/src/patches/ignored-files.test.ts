import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import { expect, test } from 'vitest';
import { workshop } from './test/workshop.ts';

const FILES = { '.gitignore': 'dist/\nnode_modules/\n.env\n*.log\ntarget\n.claude\n', 'src/a.txt': '' };
const namesOf = (worktrees, id) => worktrees.ignored.list(id).map(({ path }) => path);

test('what a run wrote among ignored files is kept, without dependencies, caches or what only came along', async () => {
  const { repo, run, turn, worktrees, store, files } = workshop(FILES);
  writeFiles(repo, { '.env': 'A=1\n', 'dist/old.js': 'old', 'dist/same.js': 'same', 'node_modules/x/i.js': '' });
  const id = await run(`
    echo B=2 >> .env; echo report > dist/report.html; printf same > dist/same.js; echo x > src/run.log
    mkdir new target .claude; echo x > new/in-patch.txt; echo x > new/its.log; echo x > node_modules/x/i.js
    touch target/CACHEDIR.TAG target/big .claude/settings.json; ln -s ../src/a.txt dist/link`);
  expect(namesOf(worktrees, id)).toEqual(['.env', 'dist/report.html', 'new/its.log', 'src/run.log']);
  expect((await files(id)).files.map(({ path }) => path)).toEqual(['new/in-patch.txt']);

  const next = await run('test ! -e dist/report.html; test "$(cat .env)" = A=1');
  expect([namesOf(worktrees, next), store.runs.get(next).ignoredFiles]).toEqual([[], undefined]);

  await turn(id, 'grep -q B=2 .env; grep -q report dist/report.html; rm src/run.log; echo more >> dist/report.html');
  expect(namesOf(worktrees, id)).toEqual(['.env', 'dist/report.html', 'new/its.log']);
  expect(atob((await worktrees.ignored.read(id, 'dist/report.html', 0)).base64)).toBe('report\nmore\n');
});

test('copying out overwrites nothing and follows no link', async () => {
  const { repo, run, worktrees, read, sh, home } = workshop(FILES);
  const id = await run('mkdir dist; echo theirs | tee .env dist/a src/报告.log run.log; chmod 755 run.log');
  sh(`echo mine > .env; mkdir ${home.path}/elsewhere; ln -s ${home.path}/elsewhere dist`);
  const inTheWay = ['.env', 'dist/a'];
  const free = ['run.log', 'src/报告.log'];
  expect(await worktrees.ignored.copyOut(id, repo)).toMatchObject({ copied: free, same: [], inTheWay });
  expect(await worktrees.ignored.copyOut(id, repo)).toMatchObject({ copied: [], same: free, inTheWay });
  expect([read('.env'), sh('test -x run.log; ls dist/')]).toEqual(['mine\n', '']);

  const out = join(home.path, 'out');
  expect((await worktrees.ignored.copyOut(id, out, ['./dist/'])).copied).toEqual(['dist/a']);
  await expect(worktrees.ignored.copyOut(id, out, ['../x'])).rejects.toMatchObject({ code: 'invalid_input' });
});

test('what is over the limit is named, and crowds out nothing smaller', async () => {
  const { run, worktrees, store } = workshop(FILES);
  const id = await run('mkdir dist; dd if=/dev/zero of=dist/huge bs=1048576 seek=101 count=0; echo x > dist/report');
  expect(namesOf(worktrees, id)).toEqual(['dist/report']);
  expect(store.logs.page(id).items.map(({ text }) => text)).toEqual([expect.stringMatching(/100 MB.*dist\/huge/)]);
});

test('a failed capture keeps the worktree, says so, and is tried again', async () => {
  const { start, turn, worktrees, store, clean, env, apply, repo } = workshop();
  const id = await start();
  const obstacle = store.paths.patchFile(id);
  mkdirSync(obstacle);
  await expect(turn(id, 'echo work > w.txt')).rejects.toMatchObject({ code: 'capture_failed' });
  store.runs.update(id, { status: 'error', failure: store.runs.get(id).captureFailure });
  expect(() => worktrees.assertAllCaptured(id)).toThrow(/could not be saved as a patch/);
  await expect(worktrees.failedCaptures.retry(id, env)).rejects.toMatchObject({ code: 'capture_failed' });
  await clean();
  expect(existsSync(join(worktrees.find(id).root, 'w.txt'))).toBe(true);

  rmSync(obstacle, { recursive: true });
  await worktrees.failedCaptures.retry(id, env);
  expect(store.runs.get(id)).toMatchObject({ status: 'closed', failure: null, patch: { files: 1 } });
  await apply(id);
  expect(readFileSync(join(repo, 'w.txt'), 'utf8')).toBe('work\n');
});
