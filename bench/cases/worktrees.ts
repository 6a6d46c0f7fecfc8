import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { runOnClaudeCode } from '@zsw/e2e/support/claude-code.ts';
import { type Case, figure, settleDisk } from '../support/case.ts';
import { commitSources } from '../support/sources.ts';
import { warmHost } from '../support/warm-host.ts';

const AGENTS = 32;
const AT_ONCE = 8;

/** Claude Code now and then loses an agent here, so each has a second try. The count of patches denies zsw one. */
const SCRIPT = `export const meta = { name: 'worktrees', description: 'Each agent edits a file in its own worktree' }
const attempt = (task) => agent(task, { isolation: 'worktree' }).catch((error) => (log(error.message), null))
return await parallel(args.tasks.map((task) => async () => (await attempt(task)) ?? attempt(task)))
`;

const each = <Item>(item: (index: number) => Item): Item[] => Array.from({ length: AGENTS }, (_, index) => item(index));

const VARIANTS = { edit: 'true', commit: 'git commit -qam edit' };

// All edit the same file, so an agent that saw another's edit would give a wrong answer.
const argsWith = (command: string) => ({
  tasks: each((index) => `«run echo edit-${index} >> EDITS && ${command} && cat EDITS»`),
});

function checkAnswers(result: unknown): void {
  const edits = (result as string[]).map((answer) => answer?.match(/edit-\d+/g)?.join());
  assert.deepEqual(
    edits,
    each((index) => `edit-${index}`),
  );
}

export const worktrees: Case = async ({ scaled, compare, target }) => {
  const fileCount = scaled(20_000);
  await using host = await warmHost({ files: { EDITS: '' } });
  const { home, repo } = host;
  commitSources(host, fileCount);

  async function onZsw(args: object): Promise<number> {
    settleDisk();
    const { ms, run } = await host.runWorkflow(SCRIPT, { args, limits: { maxConcurrent: AT_ONCE } });
    checkAnswers(run.structured);
    const { runs } = await host.client.call('runs.list', { parentId: run.id });
    assert.deepEqual(
      runs.map(({ patch }) => patch?.added),
      each(() => 1),
    );
    return ms;
  }

  async function onClaudeCode(args: object): Promise<number> {
    settleDisk();
    const { ms, result, logs } = await runOnClaudeCode(SCRIPT, { home, cwd: repo, args, concurrency: AT_ONCE });
    for (const line of logs) console.log(`    Claude Code logged: ${line}`);
    checkAnswers(result);
    // It keeps each worktree that has changes. Removing them is left out of its time.
    const kept = globSync('.claude/worktrees/*', { cwd: repo });
    await Promise.all(kept.map((path) => promisify(execFile)('rm', ['-rf', join(repo, path)])));
    home.git(repo, 'worktree', 'prune');
    return ms;
  }

  for (const [work, command] of Object.entries(VARIANTS)) {
    const args = argsWith(command);
    const times = await compare(
      `${AGENTS} agents that ${work}, ${AT_ONCE} at once, in worktrees of ${fileCount} files`,
      {
        'zsw, cold': () => host.client.call('runs.clean', {}).then(() => onZsw(args)),
        'zsw, warm': () => onZsw(args),
        'Claude Code': () => onClaudeCode(args),
      },
    );
    const cold = times['Claude Code'] / times['zsw, cold'];
    const warm = times['Claude Code'] / times['zsw, warm'];
    target(`with no spare worktree, zsw is ${figure(cold)}× as fast as Claude Code; the target is 2×`, cold >= 2);
    target(`with spare worktrees, it is ${figure(warm)}× as fast; the target is 4×`, warm >= 4);
  }
};
