import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accessWorld } from './fixture.ts';

/** What the guard does with a tool call: lets it through, refuses it, or asks. */
async function verdict(run, action, path) {
  const checked = run.guard.checkTool({ action, path }).then((refusal) => (refusal ? 'refused' : 'allowed'));
  const outcome = await Promise.race([checked, run.asked().then(() => 'asks')]);
  if (outcome === 'asks') run.answer('deny');
  await checked;
  return outcome;
}

async function expectVerdicts({ store }, run, action, base, expected) {
  // Each race above may leave a listener waiting.
  store.runs.setMaxListeners(0);
  const found = {};
  for (const path of Object.keys(expected))
    found[path] = await verdict(run, action, path.startsWith('/') ? path : `${base}/${path}`);
  expect(found).toEqual(expected);
}

test("writes are free in the run's directory, except to what makes programs run", async () => {
  const world = accessWorld({ 'team.gitconfig': '' });
  const { home, repo } = world;
  home.git(repo, 'config', 'core.hooksPath', 'tools/hooks');
  home.git(repo, 'config', 'include.path', '../team.gitconfig');
  symlinkSync(home.path, join(repo, 'up'));
  symlinkSync(join(home.path, 'not-yet'), join(repo, 'dangling'));
  symlinkSync('.git/hooks', join(repo, 'hooks-link'));

  await expectVerdicts(world, world.newRun(), 'write', repo, {
    'src/new/file.ts': 'allowed',
    '.gitignore': 'allowed',
    '.github/workflows/ci.yml': 'allowed',
    'up/project/back-inside': 'allowed',
    '../project-two/file': 'asks',
    'up/file': 'asks',
    'up/../file': 'asks',
    dangling: 'asks',
    '.git/config': 'asks',
    '.GIT/hooks/pre-commit': 'asks',
    'hooks-link/pre-commit': 'asks',
    'tools/hooks/pre-commit': 'asks',
    'team.gitconfig': 'asks',
    '.zsw/config.json': 'asks',
    'packages/app/.pi/settings.json': 'asks',
    '.mcp.json': 'asks',
    '../.zsw/config.json': 'asks',
    '../.zsw/state/zsw.db': 'refused',
    '../.zsw/state/runs/sa-other/transcript.jsonl': 'refused',
  });
});

test('a run in the home folder cannot write the data folder, logins or start-up files', async () => {
  const world = accessWorld();
  const cwd = world.home.path;
  await expectVerdicts(world, world.newRun({ cwd }), 'write', cwd, {
    'notes.md': 'allowed',
    '.bashrc': 'asks',
    '.gitconfig': 'asks',
    '.ssh/authorized_keys': 'asks',
    '.zsw/config.json': 'asks',
    '.zsw/state/host.sock': 'refused',
  });
});

test("a run in a worktree writes there, but not in its neighbour's", async () => {
  const world = accessWorld();
  const cwd = join(world.store.paths.worktrees, 'own');
  world.home.git(world.repo, 'worktree', 'add', '--detach', cwd);
  await expectVerdicts(world, world.newRun({ cwd }), 'write', cwd, {
    'README.md': 'allowed',
    '.git': 'asks',
    '../other/README.md': 'refused',
    [join(world.repo, 'README.md')]: 'asks',
  });
});

test('credentials are not read or searched unasked, wherever they are linked or moved', async () => {
  const world = accessWorld();
  const { home, repo } = world;
  home.write({ 'dotfiles/ssh/id': 'key', 'moved/auth.json': '{}', 'vault/token': 'key', '.aws/config': '' });
  symlinkSync('dotfiles/ssh', join(home.path, '.ssh'));
  symlinkSync('../vault/token', join(home.path, '.aws/credentials'));
  symlinkSync('../.ssh/id', join(repo, 'innocent.txt'));
  const run = world.newRun({ env: { PI_CODING_AGENT_DIR: '~/moved' } });

  await expectVerdicts(world, run, 'read', home.path, {
    'project/README.md': 'allowed',
    '.gitconfig': 'allowed',
    '.pi/agent/skills/review/SKILL.md': 'allowed',
    '.ssh/id': 'asks',
    '.aws/credentials': 'asks',
    'dotfiles/ssh/id': 'asks',
    'project/innocent.txt': 'asks',
    'moved/auth.json': 'asks',
    '/proc/self/environ': 'refused',
    [`/proc/${process.pid}/task/${process.pid}/environ`]: 'refused',
  });
  await expectVerdicts(world, run, 'search', home.path, { project: 'allowed', '.ssh': 'asks', '.': 'refused' });
});

test('read-only refuses writes without asking, and full asks nothing', async () => {
  const world = accessWorld();
  const readOnly = world.newRun({ access: 'read-only' });
  await expectVerdicts(world, readOnly, 'write', world.repo, { 'README.md': 'refused' });
  expect(await readOnly.guard.prepareCommand('touch file', 'it is blocked')).toHaveProperty('refused');
  await expectVerdicts(world, world.newRun({ access: 'full' }), 'write', world.repo, { '../.bashrc': 'allowed' });
});

test('a tool with unknown effects asks, and a stop counts as a no', async () => {
  const run = accessWorld().newRun();
  const checked = run.guard.checkTool({ action: 'other', tool: 'deploy' });
  expect(await run.asked()).toMatchObject({ kind: 'tool', subject: 'deploy' });
  run.stop();
  expect(await checked).toHaveProperty('refused');
});
