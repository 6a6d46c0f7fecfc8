import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { claude } from '../engines/setups/claude.ts';
import { codex } from '../engines/setups/codex.ts';
import { opencode } from '../engines/setups/opencode.ts';
import { call } from '../support/engine.ts';
import { hostedWorld as worldOfItsOwn } from '../support/runs.ts';
import { sharedHost } from '../support/shared-host.ts';

const { hostedWorld } = sharedHost();

const DEPENDENCY = 'node_modules/dep/index.js';

/** With enough files for an overlay. */
function install(repo) {
  const bulk = Array.from({ length: 2000 }, (_, at) => [`node_modules/.bulk/${at}`, '']);
  writeFiles(repo, { '.gitignore': 'node_modules\n', [DEPENDENCY]: 'installed\n', ...Object.fromEntries(bulk) });
}

test("the checkout's path leads an agent and a check to the worktree", async () => {
  const { repo, run, call } = await hostedWorld({ files: { answer: 'theirs\n' } });
  const { id, output } = await run(`«run echo mine >answer; cat ${repo}/answer»`, { worktree: true });
  expect(output).toBe('tool said: mine');
  const { rejected } = await call('patches.apply', { ids: [id], check: `grep theirs ${repo}/answer` });
  expect(rejected).toMatchObject([{ id, reason: 'check-failed' }]);
  expect(readFileSync(join(repo, 'answer'), 'utf8')).toBe('theirs\n');
});

test("a path out of the worktree leads to the checkout's neighbours", async () => {
  const { home, run } = await hostedWorld();
  home.write({ 'library/answer': 'beside' });
  expect((await run('«run cat ../library/answer»', { worktree: true })).output).toBe('tool said: beside');
});

test("neither an agent nor a check is answered by the user's server of the same project", async () => {
  const server = `require('http').createServer((_, response) => response.end('theirs'))
    .listen(0, function () { console.log(String(this.address().port)) })`;
  const { repo, run, call } = await hostedWorld({ files: { 'server.cjs': server } });
  const serve = async (...args) => {
    const child = spawn(process.execPath, args, { cwd: repo });
    onTestFinished(() => void child.kill());
    return String(await once(child.stdout, 'data')).trim();
  };
  const [named, unnamed] = [await serve('server.cjs'), await serve('-e', server)];
  const { id, output } = await run(`«run touch new; curl -sS localhost:${named}»`, { worktree: true });
  expect(output).toContain('runs the code of their checkout');
  const { rejected } = await call('patches.apply', { ids: [id], check: `curl -s localhost:${unnamed}` });
  expect(rejected).toMatchObject([{ id, reason: 'check-failed' }]);
});

test('an agent that starts in a subfolder writes and commits in all of its worktree', async () => {
  const { repo, run } = await hostedWorld({ files: { 'apps/web/main.js': '' } });
  const work = `touch one two && node -e 'fs.renameSync("two", "../../two")' && git add -A && git commit -qm Work`;
  const done = await run(`«run ${work} && git show --name-only --format=»`, {
    worktree: true,
    cwd: join(repo, 'apps/web'),
  });
  expect(done.output).toBe('tool said: apps/web/one\ntwo');
});

test("an agent's git config and hooks are its own, and nothing outside the sandbox obeys them", async () => {
  const { home, repo, run } = await hostedWorld();
  const marker = join(home.path, 'obeyed');
  const hook = '"$(git rev-parse --git-path hooks)/post-index-change"';
  const commands = [
    `git checkout -q --track -b one main && git branch -m two && git config core.fsmonitor 'touch ${marker}'`,
    `mkdir -p "$(dirname ${hook})" && echo 'touch ${marker}' >${hook} && chmod +x ${hook} && echo done`,
  ];
  const { output, worktree } = await run(`«run ${commands.join(' && ')}»`, { worktree: true, conversation: true });
  expect(output).toBe('tool said: done');
  writeFiles(worktree, { new: '' });
  home.git(worktree, 'add', '.');
  expect(home.git(worktree, 'status', '--short', '--branch')).toBe('## two\nA  new\n');
  expect([existsSync(marker), home.git(repo, 'branch')]).toEqual([false, '* main\n']);
});

test.for([
  ['an untrusted', 'new'],
  ['a trusted', 'old'],
])("in %s project, an agent rebases across changes to the engines' settings", async ([trust, seenByEngine]) => {
  const { home, repo, model, start, wait, call } = await hostedWorld({ files: { '.claude/settings.json': '"old"' } });
  home.git(repo, 'switch', '-qc', 'next');
  writeFiles(repo, { '.claude/settings.json': '"new"', '.codex/notes.md': 'added' });
  home.git(repo, 'add', '.');
  home.git(repo, 'commit', '-qm', 'Change the settings');
  home.git(repo, 'switch', '-q', 'main');
  if (trust === 'a trusted') await call('access.trust', { cwd: repo });

  const rebase =
    'touch mine && git stash -uq && git stash pop >/dev/null && git add . && git commit -qm Mine && git rebase -q next';
  const id = await start(`«run ${rebase} && git status --short && cat .claude/settings.json»«hold ${trust}»`, {
    worktree: true,
  });
  await model.reached(trust);
  const { worktree } = await call('runs.get', { id });
  expect(readFileSync(join(worktree, '.claude/settings.json'), 'utf8')).toBe(`"${seenByEngine}"`);
  model.release(trust);
  expect((await wait(id)).output).toBe('tool said: "new"');
  const { files } = await call('patches.files', { id });
  expect(files.map(({ path }) => path)).toEqual(['.claude/settings.json', '.codex/notes.md', 'mine']);
});

test('lent dependencies can be removed, and a command outside the sandbox finds them', async () => {
  const { repo, start, wait, run, recordWhere, call: ask } = await hostedWorld();
  install(repo);
  expect((await run('«run rm -rf node_modules && ls»', { worktree: true })).output).toBe('tool said: README.md');

  const rename = `«run node -e 'fs.renameSync("node_modules/dep", "node_modules/old")' 2>&1 | grep Error; ls node_modules»`;
  expect((await run(rename, { worktree: true })).output).toContain('Run again');
  expect((await run(rename.repeat(2), { worktree: true })).output).toBe('tool said: old');

  const outside = call('bash', { command: `cat ${DEPENDENCY}`, outside_sandbox: 'To look' });
  const id = await start(`«run echo edited >>${DEPENDENCY}»${outside}`, { worktree: true });
  await recordWhere(id, ({ requests }) => requests.length > 0);
  await ask('access.answer', { id, answer: { decision: 'allow' } });
  expect((await wait(id)).output).toBe('tool said: installed\nedited');
  expect(readFileSync(join(repo, DEPENDENCY), 'utf8')).toBe('installed\n');
});

test('a link on the way to lent dependencies does not lead their copy elsewhere', async () => {
  const { home, repo, run } = await hostedWorld({ files: { 'app/main.js': '' } });
  install(join(repo, 'app'));
  home.write({ [`elsewhere/${DEPENDENCY}`]: 'theirs' });
  await run(`«run node -e 'fs.renameSync("app", "moved")'; ln -s ~/elsewhere app»«run git clean -n»`, {
    worktree: true,
  });
  expect(readFileSync(join(home.path, 'elsewhere', DEPENDENCY), 'utf8')).toBe('theirs');
});

const UPDATE = `*** Begin Patch\n*** Update File: ${DEPENDENCY}\n@@\n-edited\n+patched\n*** End Patch`;

test.for([
  ['pi', undefined, call('read', { path: DEPENDENCY }), 'edited'],
  ['Claude Code', claude, call('Grep', { pattern: 'edited', path: 'node_modules/dep' }), DEPENDENCY],
  ['Codex', codex, `${call('apply_patch', UPDATE)}«run cat ${DEPENDENCY}»`, 'installed\npatched'],
  ['OpenCode', opencode, call('read', { filePath: DEPENDENCY }), 'edited'],
])("%s's file tools see the dependencies that its commands see", async ([, engine, use, expected]) => {
  const { repo, run } = await (engine ? worldOfItsOwn({ engine }) : hostedWorld());
  install(repo);
  expect((await run(`«run echo edited >>${DEPENDENCY}»${use}`, { worktree: true })).output).toContain(expected);
  expect(readFileSync(join(repo, DEPENDENCY), 'utf8')).toBe('installed\n');
});
