import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LINE_BYTES, patchGenerator } from '../support/big-patch.ts';
import { type Case, figure, timed } from '../support/case.ts';
import { commitSources } from '../support/sources.ts';
import { warmHost } from '../support/warm-host.ts';

const PING_INTERVAL_MS = 5;

export const bigPatch: Case = async ({ scaled, record, target }) => {
  const fileCount = scaled(5000);
  await using host = await warmHost({ files: { 'generate.cjs': patchGenerator(fileCount) } });
  const { call } = host.client;
  const pinger = await host.connect();
  const gitApply = (...args: string[]) => timed(() => host.home.git(host.repo, 'apply', ...args));
  const assertApplied = (): void => assert.equal(statSync(join(host.repo, 'b.min.js')).size, LINE_BYTES);

  async function work(): Promise<{ apply: number; undo: number; file: string }> {
    const { id } = await call('agents.start', { task: '«run node generate.cjs»', cwd: host.repo, worktree: true });
    const { patch } = await host.wait(id);
    const { from, to, files } = await call('patches.files', { id });
    assert.ok(patch);
    assert.equal(files.length, fileCount + 2);
    for (const { path } of files.slice(0, 10)) await call('patches.diff', { id, from, to, path });
    const apply = await timed(() => call('patches.apply', { ids: [id] }));
    assertApplied();
    const undo = await timed(() => call('patches.undo', { id }));
    assert.equal(undo.value.files.length, files.length);
    return { apply: apply.ms, undo: undo.ms, file: patch.file };
  }

  async function longestStallUntil(end: Promise<unknown>): Promise<number> {
    const done = end.then(() => true);
    let longest = 0;
    while (!(await Promise.race([done, sleep(PING_INTERVAL_MS)]))) {
      longest = Math.max(longest, (await timed(() => pinger.call('host.status', {}))).ms);
    }
    return longest;
  }

  const { 'slowest answer': stall } = await record(
    `Capturing, showing, applying and undoing ${fileCount} files, a 200,000-line lock file and a 5 MB line`,
    async () => {
      const working = work();
      const slowest = await longestStallUntil(working);
      const { apply, undo, file } = await working;
      const forward = await gitApply(file);
      assertApplied();
      const back = await gitApply('--reverse', file);
      return { 'slowest answer': slowest, apply, 'git apply': forward.ms, undo, 'git apply --reverse': back.ms };
    },
  );
  target(`the host kept another client waiting ${figure(stall)} ms at most; the target is under 200`, stall < 200);
};

export const snapshot: Case = async ({ scaled, compare, target }) => {
  const fileCount = scaled(50_000);
  // Attributes make a snapshot look for converted files too, which is its slower way.
  await using host = await warmHost({ files: { '.gitattributes': '* text=auto\n' } });
  const { call } = host.client;
  commitSources(host, fileCount);
  const task = '«run echo edit > EDIT»';
  const { id } = await call('agents.start', { task, cwd: host.repo, worktree: true, conversation: true });
  await host.wait(id);

  const { 'one edit': time } = await compare(`Listing the changes in a worktree of ${fileCount} files`, {
    async 'one edit'() {
      const { ms, value } = await timed(() => call('patches.files', { id }));
      assert.equal(value.files.map(({ path }) => path).join(), 'EDIT');
      return ms;
    },
  });
  target(`a snapshot takes ${figure(time)} ms; the target is under 3,000`, time < 3000);
};
