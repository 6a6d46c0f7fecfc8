import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataPaths } from '@zsw/core/client';
import { expect, test } from 'vitest';
import { sharedHost } from '../support/shared-host.ts';

const { hostedWorld } = sharedHost();

const WRITE = '«call write {"path":"src/ledger.ts","content":"export const balance = 1;"}»';

test('search finds tasks, answers, failures and patches', async () => {
  const { run, call } = await hostedWorld({
    script: ({ messages }) => (messages.at(-1).text === 'ask' ? [{ text: '已经修复登录的问题' }] : undefined),
  });
  const [answered, patched, failed] = [await run('ask'), await run(WRITE, { worktree: true }), await run('«fail 400»')];
  const found = async (text) =>
    (await call('runs.search', { text })).hits.map(({ run, snippet }) => [run.id, snippet.match]);

  expect(await found('登录')).toEqual([[answered.id, '登录']]);
  expect(await found('"b/src/ledger.ts"')).toEqual([[patched.id, 'b/src/ledger.ts']]);
  expect(await found('scripted FAILURE')).toEqual([[failed.id, 'Scripted failure']]);
});

test('delete and clean spare live runs, unapplied patches and the directory that a run worked in', async () => {
  const { run, start, call, repo, home } = await hostedWorld();
  const inPlace = await run(WRITE);
  const patched = await run('«call write {"path":"other.txt","content":"x"}»', { worktree: true });
  const live = await start('«hold never»');
  for (const id of [patched.id, live])
    await expect(call('runs.delete', { id })).rejects.toMatchObject({ code: 'wrong_status' });

  expect((await call('runs.clean', {})).deleted).toEqual([]);
  expect((await call('runs.clean', { olderThanDays: 1 })).deleted).toEqual([]);
  expect((await call('runs.clean', { olderThanDays: 0, dryRun: true })).deleted).toEqual([inPlace.id]);
  const cleaned = await call('runs.clean', { olderThanDays: 0 });
  expect([cleaned.deleted, cleaned.kept.map(({ id }) => id)]).toEqual([[inPlace.id], [live, patched.id]]);
  expect([inPlace.outputFile, inPlace.runDir, join(repo, 'src/ledger.ts')].map(existsSync)).toEqual([
    false,
    false,
    true,
  ]);
  expect((await call('runs.search', { text: 'ledger' })).hits).toEqual([]);

  await call('runs.delete', { id: patched.id, force: true });
  expect(home.git(repo, 'for-each-ref', 'refs/zsw')).toBe('');
});

test('export writes each run whole, and never over existing files', async () => {
  const { run, call, home, repo } = await hostedWorld();
  const { id, patch } = await run(`${WRITE}«say Written.»`, { worktree: true });
  await expect(call('runs.export', { directory: repo })).rejects.toThrow(/not an empty folder/);

  const directory = join(home.path, 'out');
  expect((await call('runs.export', { directory })).exported).toBe(1);
  const read = (name) => readFileSync(join(directory, id, name), 'utf8');
  expect(readdirSync(join(directory, id))).toEqual(['changes.patch', 'output.md', 'run.json', 'transcript.jsonl']);
  expect([read('output.md'), read('changes.patch')]).toEqual(['Written.', readFileSync(patch.file, 'utf8')]);
  expect(JSON.parse(read('run.json'))).toMatchObject({ id, status: 'closed', task: `${WRITE}«say Written.»` });
});

test('import reads a 1.0 folder, and can be repeated as that folder grows', async () => {
  const { call, home, message } = await hostedWorld();
  const directory = join(home.path, 'old');
  const lines = [
    { ts: 1000, type: 'created', subagentId: 'sa-0000000a', slug: 'old-fix', model: 'GLM-5.3', cwd: '/old' },
    { ts: 1001, type: 'transition', id: 'sa-0000000a', from: 'created', to: 'running' },
    {
      ts: 1002,
      type: 'transition',
      id: 'sa-0000000a',
      from: 'running',
      to: 'closed',
      rounds: 1,
      tokens: { totalTokens: 7 },
    },
    {
      ts: 2000,
      type: 'created',
      subagentId: 'wf-0000000b',
      recordType: 'workflow',
      workflow: 'chain',
      task: 'Tidy up',
    },
    { ts: 3000, type: 'created', subagentId: '../../escape' },
  ].map((line) => JSON.stringify(line));
  const save = () => home.write({ 'old/records.jsonl': `\uFEFF${lines.join('\r\n')}\r\n\r\n{"ts":40` });
  save();
  const patch = 'diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1,2 @@\n--- a comment\n+one\n+two\n';
  home.write({
    'old/outputs/sa-0000000a.md': 'An archived answer.',
    'old/outputs/sa-0000000a.patch': patch,
  });

  expect(await call('runs.import', { directory })).toEqual({ imported: 2, updated: 0, unchanged: 0, skippedLines: 2 });
  expect(await call('runs.get', { id: 'sa-0000000a' })).toMatchObject({
    slug: 'old-fix',
    status: 'closed',
    startedAt: 1000,
    endedAt: 1002,
    output: 'An archived answer.',
    usage: { totalTokens: 7, cost: null },
    patch: { files: 1, added: 2, removed: 1, state: 'imported' },
  });
  expect(atob((await call('patches.read', { id: 'sa-0000000a', offset: 0 })).base64)).toBe(patch);
  await expect(call('patches.apply', { ids: ['sa-0000000a'] })).rejects.toThrow(/imported/);
  expect((await call('runs.search', { text: 'archived' })).hits).toHaveLength(1);
  expect((await call('runs.get', { id: 'wf-0000000b' })).status).toBe('lost');
  await expect(message('sa-0000000a', 'more')).rejects.toThrow(/imported/);

  lines.push(JSON.stringify({ ts: 2001, type: 'transition', id: 'wf-0000000b', from: 'lost', to: 'cancelled' }));
  save();
  expect(await call('runs.import', { directory })).toMatchObject({ imported: 0, updated: 1, unchanged: 1 });
  expect((await call('runs.list', {})).runs.map(({ id, status }) => [id, status])).toEqual([
    ['wf-0000000b', 'cancelled'],
    ['sa-0000000a', 'closed'],
  ]);
});

test('an export holds what clean-up deletes, without keys, and another machine reads it back', async () => {
  const { run, call, home, repo, zsw } = await hostedWorld({ files: { '.gitignore': '.env\ndist/\n' } });
  const secret = 'made-up-P@ss!w0rd-77';
  writeFileSync(join(repo, '.env'), `DB_PASSWORD=${secret}\n`);
  const work = 'cat .env; echo PORT=1 >> .env; echo w > w.txt; git add w.txt; git commit -qm Walrus; cp .env copy.txt';
  const patched = await run(`«run ${work}»«say Axolotl.» ${secret}`, { worktree: true });
  const report = await run('«run mkdir dist; echo 42 > dist/report.html»', { worktree: true });
  const script =
    "export const meta = { name: 'w', description: 'w' };\nawait artifact('a/b.md', await agent('«say Hi.»'))";
  home.write({ 'w.js': script });
  const flow = (await zsw(['run', join(home.path, 'w.js'), '--json'])).json.runId;
  expect((await call('runs.search', { text: 'w0rd' })).hits).toEqual([]);

  const directory = join(home.path, 'whole');
  const { redacted } = await call('runs.export', { directory });
  expect(redacted.toSorted()).toEqual(
    ['changes.patch', 'ignored/.env', 'run.json'].map((name) => `${patched.id}/${name}`),
  );
  const contentsOf = (folder) =>
    Object.fromEntries(
      readdirSync(folder, { recursive: true })
        .filter((name) => statSync(join(folder, name)).isFile())
        .map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
    );
  const first = contentsOf(directory);
  expect(JSON.stringify(first)).not.toContain('w0rd');
  expect(first).toMatchObject({
    [`${patched.id}/ignored/.env`]: 'DB_PASSWORD=[redacted]\nPORT=1\n',
    [`${patched.id}/commits.mbox`]: expect.stringContaining('Walrus'),
    [`${report.id}/ignored/dist/report.html`]: '42\n',
    [`${flow}/artifacts/a/b.md`]: 'Hi.',
    [`${flow}/script.js`]: script,
  });

  expect((await call('runs.clean', { olderThanDays: 0 })).deleted).toEqual([flow]);
  for (const { id } of [patched, report]) await call('runs.delete', { id, force: true });
  home.write({ [`whole/${report.id}/ignored/.git/hooks/pre-commit`]: '' });
  expect(await call('runs.import', { directory })).toMatchObject({ imported: 3, unchanged: 0 });
  expect(await call('runs.import', { directory })).toMatchObject({ imported: 0, unchanged: 3 });
  await call('runs.export', { directory: `${directory}-again` });
  const withoutRecords = (files) =>
    Object.entries(files).map(([name, text]) => [name, name.endsWith('run.json') || text]);
  expect(withoutRecords(contentsOf(`${directory}-again`))).toEqual(withoutRecords(first));
  expect((await call('runs.search', { text: 'axolotl' })).hits).toHaveLength(1);
  expect((await call('runs.list', { parentId: flow })).runs).toHaveLength(1);
  expect((await call('runs.clean', { olderThanDays: 0 })).deleted).toEqual([flow]);

  expect((await zsw(['files', '--id', report.id, '--show', 'dist/report.html'])).stdout.trim()).toBe('42');
  expect((await zsw(['files', '--id', report.id, '--copy'])).json.copied).toEqual(['dist/report.html']);
  await zsw(['relocate', '--id', patched.id]);
  expect((await zsw(['apply', '--id', patched.id])).json.applied).toEqual([patched.id]);
  expect(readFileSync(join(repo, 'w.txt'), 'utf8')).toBe('w\n');
  expect((await call('runs.clean', { olderThanDays: 0 })).deleted).toEqual([report.id, patched.id]);

  writeFileSync(join(directory, report.id, 'run.json'), first[`${report.id}/run.json`].replace(report.id, '../escape'));
  await expect(call('runs.import', { directory })).rejects.toThrow(/not the record of a run/);
  expect((await call('runs.list', {})).runs).toEqual([]);
});

test('a patch follows its repository to a new place or a new clone, and to no other', async () => {
  const { run, zsw, home, repo, message, call } = await hostedWorld();
  const write = (name, options?) => run(`«run echo 1 > ${name}»`, { worktree: true, ...options });
  const [moved, cloned, open] = [
    await write('m.txt'),
    await write('c.txt'),
    await write('o.txt', { conversation: true }),
  ];
  const apply = ({ id }, cwd) => zsw(['apply', '--id', id], { cwd });
  const [elsewhere, clone] = [`${repo}-moved`, `${repo}-clone`];
  await apply(moved, repo);
  renameSync(repo, elsewhere);
  expect((await apply(cloned, home.createRepo({ other: '' }, 'unrelated'))).stderr).toContain('zsw relocate');

  await zsw(['relocate', '--id', moved.id], { cwd: elsewhere });
  expect((await zsw(['undo', '--id', moved.id], { cwd: elsewhere })).json.files).toEqual(['m.txt']);
  expect((await apply(moved, elsewhere)).json.applied).toEqual([moved.id]);

  home.git(home.path, 'clone', '-q', '--no-local', elsewhere, clone);
  rmSync(elsewhere, { recursive: true });
  for (const each of [cloned, open]) expect((await apply(each, clone)).json.applied).toEqual([each.id]);
  await message(open.id, '«run echo 2 >> o.txt»');
  await call('runs.wait', { ids: [open.id] });
  await apply(open, clone);
  expect(['c.txt', 'o.txt'].map((name) => readFileSync(join(clone, name), 'utf8'))).toEqual(['1\n', '1\n2\n']);
});

test('a failed capture is reported by every call, blocks deletion, and mends by itself', async () => {
  const { start, call, model, home } = await hostedWorld();
  const id = await start(`${WRITE}«hold written»`, { worktree: true });
  await model.reached('written');
  const obstacle = dataPaths(home.env).patchFile(id);
  mkdirSync(obstacle);
  model.release('written');
  const failure = { code: 'capture_failed' };
  expect(await call('runs.wait', { ids: [id] })).toMatchObject([{ status: 'error', failure }]);
  for (const name of ['patches.read', 'patches.apply', 'patches.discard', 'runs.delete'])
    await expect(call(name, { id, ids: [id] })).rejects.toMatchObject(failure);
  expect((await call('runs.clean', { olderThanDays: 0 })).kept).toMatchObject([{ id }]);

  rmSync(obstacle, { recursive: true });
  await expect.poll(() => call('runs.get', { id })).toMatchObject({ status: 'closed', patch: { files: 1 } });
});
