import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { accessWorld } from './fixture.ts';

test('/tmp is private and lasts between commands, and a file tool is led to it', async () => {
  const { newRun } = accessWorld();
  const [own, users] = [`/tmp/${randomUUID()}`, `/tmp/${randomUUID()}`];
  writeFileSync(users, 'theirs\n');
  onTestFinished(() => rmSync(users));
  const run = newRun({ access: 'read-only' });
  await run.tool(`echo mine >${own}; echo more >>${users}`);
  expect(await run.tool(`cat ${own} ${users}`)).toBe('mine\ntheirs\nmore');
  expect(await newRun().tool(`cat ${own}`)).toContain('No such file');
  expect([existsSync(own), readFileSync(users, 'utf8')]).toEqual([false, 'theirs\n']);

  const { refused } = await run.guard.checkTool({ action: 'read', path: own });
  const [, path] = /leads to (\S+)\./.exec(refused);
  expect(readFileSync(path, 'utf8')).toBe('mine\n');
  expect(await run.guard.checkTool({ action: 'write', path })).toBeNull();
});

test("package caches read through to the user's, last between runs, and are not shared with checks", async () => {
  const { home, guards, newRun } = accessWorld();
  home.write({ '.npm/theirs': 'theirs', '.cache/pip/theirs': 'theirs', '.cargo/credentials.toml': 'secret' });
  const first = newRun();
  const write =
    'for cache in ~/.npm ~/.cache/pip $GRADLE_USER_HOME; do mkdir -p $cache; echo run >>$cache/theirs; done';
  expect(await first.tool(`${write}; cat ~/.cargo/credentials.toml`)).toBe('(no output)');
  await first.guard.close();

  const read = 'cat ~/.npm/theirs ~/.cache/pip/theirs $GRADLE_USER_HOME/theirs 2>/dev/null; true';
  const second = newRun();
  expect(await second.tool(read)).toBe('theirsrun\ntheirsrun\nrun');
  await second.guard.close();
  expect((await newRun().sh(read)).output).toBe('theirstheirs');
  expect([readFileSync(join(home.path, '.npm/theirs'), 'utf8'), existsSync(join(home.path, '.gradle'))]).toEqual([
    'theirs',
    false,
  ]);
  await guards.removeCaches();
  expect(await newRun().tool(read)).toBe('theirstheirs');
});

test("where no overlay can show a cache, zsw's own starts as a copy of it", async () => {
  // The kernel refuses an overlay whose writes would go inside what it shows.
  const { home, newRun } = accessWorld({ 'Cargo.toml': '' });
  const run = newRun({ env: { CARGO_HOME: join(home.path, '.zsw/state') } });
  home.write({ '.zsw/state/crate': 'cached' });
  expect(await run.tool('cat $CARGO_HOME/crate; echo new >$CARGO_HOME/crate')).toBe('cached');
  expect(readFileSync(join(home.path, '.zsw/state/crate'), 'utf8')).toBe('cached');
});

test("npm installs offline from the user's cache", async () => {
  const { home, repo, newRun } = accessWorld({ '.gitignore': 'node_modules\n' });
  home.write({ 'dep/package.json': { name: 'dep', version: '1.0.0' }, 'dep/index.js': 'module.exports = 42' });
  const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, env: home.env, encoding: 'utf8' });
  const [{ integrity }] = Object.values(JSON.parse(npm(join(home.path, 'dep'), 'pack', '--json')));
  npm(home.path, 'cache', 'add', './dep/dep-1.0.0.tgz');
  const dependencies = { dep: '1.0.0' };
  const locked = { version: '1.0.0', resolved: 'http://registry.test/dep-1.0.0.tgz', integrity };
  writeFileSync(join(repo, 'package.json'), JSON.stringify({ dependencies }));
  const packages = { '': { dependencies }, 'node_modules/dep': locked };
  writeFileSync(join(repo, 'package-lock.json'), JSON.stringify({ lockfileVersion: 3, packages }));
  expect(await newRun().tool(`npm ci --offline --no-audit --silent && node -p 'require("dep")'`)).toBe('42');
});

test('a write elsewhere is a request, and a yes opens that folder but not what makes programs run', async () => {
  const { home, newRun } = accessWorld();
  const other = home.createRepo(undefined, 'other project');
  const run = newRun();
  const write = `echo x >"${other}/notes"; echo done`;

  const denied = run.tool(write);
  expect(await run.asked()).toMatchObject({ kind: 'write', subject: other });
  run.answer('deny');
  expect(await denied).toContain(`The user denied writing to ${other}`);

  const allowed = run.tool(write);
  await run.asked();
  run.answer('allow');
  expect(await allowed).toContain('Run again');
  expect(await run.tool(write)).toBe('done');
  expect(await run.tool(`echo x >"${other}/.git/hooks/pre-commit"`)).toContain('The sandbox refused a write');
  expect(readdirSync(other).sort()).toEqual(['.git', 'README.md', 'notes']);
  expect(run.notices().at(-1)).toContain('The sandbox refused a write');
});

test('a set-up command that is allowed a new folder runs again by itself', async () => {
  const { home, newRun } = accessWorld();
  const run = newRun();
  const result = run.sh('mkdir -p ~/.tool/cache && echo made', undefined, { isRepeatable: true });
  expect(await run.asked()).toMatchObject({ kind: 'write', subject: join(home.path, '.tool') });
  run.answer('allow', 'project');
  expect(await result).toMatchObject({ exitCode: 0, output: 'made\n' });
  expect(await newRun().tool('touch ~/.tool/more')).toBe('(no output)');
});

test.each(['~/.bashrc', '~/.ssh/authorized_keys', '~/.zsw/config.json', '.git/config'])(
  'a write to %s is refused without a request',
  async (path) => {
    const { home, newRun } = accessWorld();
    mkdirSync(join(home.path, '.ssh'));
    expect(await newRun().tool(`echo x >>${path}`)).toContain('The sandbox refused a write');
  },
);

test.each(['workspace', 'full'])(
  'under %s access, nothing waits for an editor, a pager or a password',
  async (access) => {
    const { home, repo, newRun } = accessWorld();
    for (const key of ['core.editor', 'sequence.editor', 'core.pager']) home.git(repo, 'config', key, 'sleep 600 #');
    const run = newRun({ access, env: { EDITOR: 'sleep 600 #', GIT_EDITOR: 'sleep 600 #' } });
    const ownEditor = `git -c sequence.editor='sed -i.bak s/pick/edit/' rebase -qi --root 2>/dev/null`;
    const { output } = await run.sh(
      `git commit -q --amend && git rebase -qi --root && ${ownEditor} && ls -d .git/rebase-merge && git log --format=%s && $EDITOR &&
    echo url=https://forge.test | git credential fill`,
    );
    expect(output).toMatch(/rebase-merge\nStart\n.*terminal prompts disabled/s);
  },
);

test('a read-only run sees what has changed in a repository with Git LFS', async () => {
  const { home, repo, newRun } = accessWorld({ '.gitattributes': '*.bin filter=lfs\n' });
  home.git(repo, 'lfs', 'install', '--local');
  home.write({ 'project/a.bin': 'one' });
  home.git(repo, 'add', '.');
  home.git(repo, 'commit', '-qm', 'Large');
  home.write({ 'project/a.bin': 'two' });
  expect(await newRun({ access: 'read-only' }).tool('git status --short && git diff --name-only')).toBe(
    ' M a.bin\na.bin',
  );
});

test.each([
  ['test -n "$DATABASE_URL"', 'keeps DATABASE_URL from commands'],
  ['echo "fe_sendauth: no password supplied"; exit 2', 'DATABASE_URL, PGPASSWORD'],
  ['git branch other; git branch -u other', 'The sandbox refused a write'],
  ['node -e \'net.connect("service.sock")\'', 'hides the Unix sockets'],
  ['grep -c EROFS README.md | cat; echo EROFS', /^0\nEROFS$/],
])('after %s, the model is told: %s', async (command, note) => {
  const env = { DATABASE_URL: 'postgres://app:made-up@localhost/app', PGPASSWORD: 'made-up' };
  expect(await accessWorld().newRun({ env }).tool(command)).toMatch(note);
});
