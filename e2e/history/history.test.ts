import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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
