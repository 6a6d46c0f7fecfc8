import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sleeper } from '../support/runs.ts';
import { accessWorld, outsideServer } from './fixture.ts';

const COMMIT = 'echo change >> file.txt && git add -A && git commit -qm Change';

/** Those of the paths that a command managed to write. */
async function written(run, paths) {
  const attempts = paths.map((path) => `(mkdir -p "$(dirname ${path})"; echo >> ${path}) 2>/dev/null && echo ${path}`);
  return (await run.sh(attempts.join('\n'))).output.split('\n').filter(Boolean);
}

/** Starts a command that waits until `finish` is called, and then runs `rest`. */
async function heldCommand(run, home, rest) {
  // Outside its directory, a command goes on seeing what it has seen once.
  const gate = `.git/${run.id}.gate`;
  const started = Promise.withResolvers();
  const result = run.sh(`echo; until [ -e ${gate} ]; do sleep 0.02; done; ${rest}`, started.resolve);
  await started.promise;
  return () => {
    home.write({ [`project/${gate}`]: '' });
    return result;
  };
}

test("a command writes in its directory and TMPDIR, but not outside or to what's protected", async () => {
  const { home, repo, guards, newRun } = accessWorld({
    '.claude/settings.json': '{}',
    '.mcp.json': '{}',
    'team.ini': '',
  });
  home.git(repo, 'config', 'core.hooksPath', 'tools/hooks');
  home.git(repo, 'config', 'include.path', '../team.ini');
  const before = readdirSync(repo, { recursive: true });
  const blocked = [
    ...['../outside', '../.zsw/state/zsw.db', '../.zsw/config.json', '.git/config', '.git/commondir'],
    ...['.git/hooks/pre-commit', 'tools/hooks/pre-commit', 'team.ini', '.zsw/config.json', '.pi/settings.json'],
    ...['.claude/settings.json', '.mcp.json'],
  ];
  const run = newRun();
  expect(await written(run, [...blocked, 'file', '$TMPDIR/file'])).toEqual([
    'file',
    expect.stringMatching(/tmp\/file$/),
  ]);
  expect((await run.sh('mv .git moved || mv .claude moved || rmdir .pi')).exitCode).not.toBe(0);
  await guards.close();
  expect(readdirSync(repo, { recursive: true }).sort()).toEqual([...before, 'file'].sort());
  expect(run.requests()).toEqual([]);
});

test('a read-only command writes only in TMPDIR, which goes when it ends', async () => {
  const run = accessWorld().newRun({ access: 'read-only' });
  const [temporary, ...others] = await written(run, ['$TMPDIR/file', 'README.md', '.git/HEAD']);
  expect(others).toEqual([]);
  expect(existsSync(temporary)).toBe(false);
  expect(await run.sh('git status --short && git log --format=%s')).toMatchObject({ output: 'Start\n' });
});

test('a command in the home folder cannot write the data folder, logins or start-up files', async () => {
  const { home, newRun } = accessWorld();
  home.write({ '.bashrc': '' });
  const blocked = ['.zsw/config.json', '.zsw/state/host.lock', '.bashrc', '.gitconfig', '.pi/agent/settings.json'];
  const run = newRun({ cwd: home.path });
  expect(
    await written(run, [...blocked, 'project/.git/hooks/pre-commit', 'project/.git/config', 'notes.md', '$TMPDIR/x']),
  ).toEqual(['notes.md', expect.stringMatching(/x$/)]);
  const missing = ['.ssh/authorized_keys', '.zshrc', '.local/bin/git', '.config/autostart/a.desktop'];
  const trying = written(run, missing);
  expect(await run.asked()).toMatchObject({ subject: join(home.path, '.zshrc') });
  run.answer('deny');
  await trying;
  expect(missing.filter((path) => existsSync(join(home.path, path.split('/')[0])))).toEqual([]);
});

test.each([
  ['a checkout', false, '.'],
  ["a checkout's subfolder", false, 'app'],
  ['a worktree', true, '.'],
  ["a worktree's subfolder", true, 'app'],
])('git works in %s, and sees nothing of the sandbox', async (_name, isolated, subfolder) => {
  const { home, store, newRun } = accessWorld();
  const repo = home.createRepo({ 'app/main.js': '' }, "[my] o'dd project");
  const top = isolated ? join(store.paths.worktrees, 'own') : repo;
  if (isolated) home.git(repo, 'worktree', 'add', '--detach', top);
  home.write({ '.config/git/ignore': '*.log\n' });
  const run = newRun({ cwd: join(top, subfolder) });

  // A worktree's stash is the user's, and is refused.
  const stash = isolated ? 'true' : 'touch draft && git stash -uq && git stash drop -q';
  const tidy = `touch junk && git clean -fdq && ${stash} && git switch -qc topic`;
  const result = await run.sh(`${tidy} && touch a.log && ${COMMIT} && git status --short`);
  expect(result).toMatchObject({ exitCode: 0, output: '' });
  expect(home.git(top, 'show', '--name-only', '--format=').trim()).toBe(join(subfolder, 'file.txt'));
});

test("a worktree's command cannot write git's settings, the checkout's state or other worktrees", async () => {
  const { home, repo, store, newRun } = accessWorld();
  const [own, other] = ['own', 'other'].map((name) => join(store.paths.worktrees, name));
  for (const worktree of [own, other]) home.git(repo, 'worktree', 'add', '--detach', worktree);
  const inGit = [
    ...['config', 'hooks/pre-commit', 'commondir', 'HEAD', 'index'],
    ...['worktrees/own/commondir', 'worktrees/own/gitdir', 'worktrees/other/HEAD', 'worktrees/new/HEAD'],
  ];
  const blocked = ['.git', '../other/README.md', `${repo}/README.md`, ...inGit.map((name) => `${repo}/.git/${name}`)];
  const run = newRun({ cwd: own });
  expect(await written(run, [...blocked, 'README.md'])).toEqual(['README.md']);
  expect((await run.sh('git worktree list')).output).toContain(other);
});

test('a .git file that names another repository does not make that one writable', async () => {
  const { home, repo, newRun } = accessWorld();
  home.write({ 'download/.git': `gitdir: ${repo}/.git\n` });
  expect(await written(newRun({ cwd: join(home.path, 'download') }), [`${repo}/.git/HEAD`, 'file'])).toEqual(['file']);
});

test.each([
  ["git's commondir under reftable", 'echo .. > .git/commondir', '.git/commondir'],
  ["a file that git's config includes", 'echo made > local.ini', 'local.ini'],
  ['a settings file that it names', 'echo made > .mcp.json', '.mcp.json'],
  ['a folder in place of a link', 'rm .codex; mkdir .codex; mkfifo .codex/pipe', '.codex'],
])('a command that makes %s asks, and a no sets it aside', async (_name, command, path) => {
  const { home, repo, guards, newRun } = accessWorld({ 'shared/settings.json': '{}' });
  home.git(repo, 'config', 'include.path', '../local.ini');
  mkdirSync(join(repo, '.git/reftable'));
  symlinkSync('shared', join(repo, '.codex'));
  const before = readdirSync(repo, { recursive: true });
  const run = newRun();
  const result = run.sh(command);
  expect(await run.asked()).toMatchObject({ kind: 'write', subject: join(repo, path) });
  run.answer('deny');
  const [, kept] = /moved to (.*)\.$/.exec((await result).note);
  await guards.close();

  expect(existsSync(kept)).toBe(true);
  expect(readdirSync(repo, { recursive: true })).toEqual(before);
  expect(readlinkSync(join(repo, '.codex'))).toBe('shared');
});

test('a settings file that the user brings during a command stays, with a warning', async () => {
  const { home, repo, newRun } = accessWorld({ '.mcp.json': '{}' });
  home.git(repo, 'switch', '-qc', 'without');
  home.git(repo, 'rm', '-q', '.mcp.json');
  home.git(repo, 'commit', '-qm', 'Remove it');
  const run = newRun();
  const finish = await heldCommand(run, home, 'true');
  home.git(repo, 'switch', '-q', 'main');
  home.write({ 'project/opencode.json': '{}' });
  await finish();
  expect(home.git(repo, 'status', '--short')).toBe('?? opencode.json\n');
  expect(run.notices()).toEqual(['.mcp.json', 'opencode.json'].map((name) => expect.stringContaining(name)));
});

test.each([
  ['.git/config', ['config', 'user.name', 'Other']],
  ['.claude', ['clean', '-fdx']],
  ['.pi', ['stash', '-u']],
])('%s stays protected from a running command when the user runs git %j', async (path, args) => {
  const { home, repo, newRun } = accessWorld();
  home.write({ 'project/draft': '' });
  // Mounting again takes the host a moment.
  const settled = `until grep -q ' ${repo}/${path} ro' /proc/self/mountinfo; do sleep 0.02; done`;
  const finish = await heldCommand(newRun(), home, `${settled}; [ -w ${path} ] || echo protected`);
  home.git(repo, ...args);
  expect((await finish()).output).toContain('protected');
});

test("the user's keys are taken out of what a command prints, in pieces or in colours", async () => {
  const key = 'sk-0123456789abcdefghij';
  const run = accessWorld({ '.env': key }).newRun({ env: { OPENAI_API_KEY: key } });
  const shown = [];
  const inPieces = 'head -c 9 .env; sleep 0.05; tail -c +10 .env; echo';
  const { output } = await run.sh(`${inPieces}; grep --color=always 0123 .env; printf sk-0`, (text) =>
    shown.push(text),
  );
  expect(output).toBe('[redacted]\n[redacted]\nsk-0');
  expect(shown.join('')).toMatch(/^\[redacted]\r\n.*sk-0$/s);
});

test('a file where the hooks folder would be cannot be swapped for one', async () => {
  const { home, repo, newRun } = accessWorld({ tools: '' });
  home.git(repo, 'config', 'core.hooksPath', 'tools/hooks');
  expect((await newRun().sh('rm tools')).output).toContain('busy');
});

test('placeholders stay unseen by git and in force until the last run in a directory ends', async () => {
  const { home, repo, newRun } = accessWorld();
  const first = await heldCommand(newRun(), home, 'true');
  const second = await heldCommand(newRun(), home, 'mkdir -p .pi && touch .pi/settings.json');
  expect(home.git(repo, 'status', '--short', '--untracked-files=all')).toBe('');
  home.git(repo, 'commit', '--allow-empty', '-qm', "The user's own");
  home.write({ 'project/.claude/settings.json': "the user's own" });

  await first();
  expect((await second()).output).toContain('Read-only file system');
  expect(readdirSync(repo).sort()).toEqual(['.claude', '.git', 'README.md']);
  await expect.poll(() => existsSync(join(repo, '.git/commondir'))).toBe(false);
});

test("a command sees no credentials, secret variables or other runs' temporary files", async () => {
  const { home, repo, store, newRun } = accessWorld();
  home.git(repo, 'config', 'core.excludesFile', '~/.ssh/id');
  home.write({ '.ssh/id': 'hidden-1', '.pi/agent/auth.json': 'hidden-2', '.npmrc': '_authToken=hidden-3' });
  store.settings.update({ passEnv: ['LISTED_TOKEN'] });
  const other = await heldCommand(newRun({ env: { NOTE: 'hidden-4' } }), home, 'true');
  const run = newRun({ env: { OPENAI_API_KEY: 'hidden-5', LISTED_TOKEN: 'listed' } });

  const { output } = await run.sh(
    'cat ~/.ssh/id ~/.pi/agent/auth.json ~/.npmrc $TMPDIR/../etc/git* /proc/*/environ; echo; ls $TMPDIR/../..',
  );
  expect(output).not.toContain('hidden');
  expect(output).toContain('LISTED_TOKEN=listed');
  expect(output).toMatch(/\n\d+\n$/);
  await other();
});

test('a command can serve itself on loopback, but cannot open a Unix socket outside', async () => {
  const { home, newRun } = accessWorld({
    'serve.mjs': `import { createServer } from 'node:http';
      const server = createServer((_, response) => response.end('own server')).listen(0, async () => {
        console.log(await (await fetch('http://localhost:' + server.address().port)).text());
        process.exit();
      });`,
  });
  const socket = join(home.path, 'service.sock');
  const server = createServer((connection) => connection.end());
  await once(server.listen(socket), 'listening');
  onTestFinished(() => void server.close());
  const run = newRun();

  expect((await run.sh('node serve.mjs')).output).toBe('own server\n');
  expect((await run.sh(`node -e 'net.connect("${socket}")'`)).output).toContain('ECONNREFUSED');
  expect(run.requests()).toEqual([]);
});

test('the first connection to a host asks on the run that made it, and waits for the answer', async () => {
  const { newRun } = accessWorld();
  const server = await outsideServer();
  const [allowed, denied] = [newRun(), newRun()];
  let shown = '';
  const results = Promise.all([
    allowed.sh(`${server.fetch('first')} && ${server.fetch('tunnelled', '--proxytunnel')}`),
    denied.sh(server.fetch('denied'), (text) => {
      shown += text;
    }),
  ]);
  for (const run of [allowed, denied])
    expect(await run.asked()).toMatchObject({ kind: 'network', subject: server.address });
  expect(server.seen).toEqual([]);
  allowed.answer('allow');
  denied.answer('deny');

  expect(await results).toMatchObject([{ output: 'served\nserved\n' }, { output: expect.stringContaining('403') }]);
  expect(server.seen).toEqual(['/first', '/tunnelled']);
  expect(shown).toContain(`The user denied the connection to ${server.address}`);

  const again = allowed.sh(server.fetch());
  await allowed.asked();
  allowed.answer('allow', 'run');
  await again;
  expect(await allowed.sh(server.fetch())).toMatchObject({ exitCode: 0 });
});

test("an allowed connection goes on through the user's own proxy", async () => {
  const proxy = await outsideServer();
  const run = accessWorld().newRun({ env: { HTTP_PROXY: `http://user:password@${proxy.address}` } });
  const result = run.sh('curl -fsS http://Registry.TEST/package');
  expect(await run.asked()).toMatchObject({ subject: 'registry.test:80' });
  run.answer('allow');
  expect((await result).output).toBe('served\n');
  expect(proxy.seen).toEqual(['http://registry.test/package']);
});

test('a command that gives up waiting takes its request with it', async () => {
  const { home, newRun } = accessWorld();
  const server = await outsideServer();
  const run = newRun();
  const result = run.sh(`${server.fetch()} & until [ -e gate ]; do sleep 0.02; done`);
  await run.asked();
  home.write({ 'project/gate': '' });
  await result;
  expect(run.requests()).toEqual([]);
});

test('where the sandbox cannot start, each command asks and says why', async () => {
  const { home, repo, newRun } = accessWorld();
  home.write({ 'bin/bwrap': '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2; exit 1\n' });
  chmodSync(join(home.path, 'bin/bwrap'), 0o755);
  const run = newRun({ env: { PATH: `${home.path}/bin:${home.env.PATH}`, GH_TOKEN: 'hidden' } });

  const refused = run.sh('touch refused');
  expect(await run.asked()).toMatchObject({
    subject: 'touch refused',
    reason: expect.stringContaining('No permissions'),
  });
  run.answer('deny');
  await expect(refused).rejects.toMatchObject({ code: 'access_denied' });
  expect(existsSync(join(repo, 'refused'))).toBe(false);

  const allowed = run.sh('true');
  await run.asked();
  run.answer('allow', 'run');
  await allowed;
  expect((await run.sh('echo "ran$GH_TOKEN"')).output).toBe('ran\n');
});

test("a sandbox that once failed to start is tried again for the run's next command", async () => {
  const { home, newRun } = accessWorld();
  const shell = join(home.path, 'bin/bash');
  home.write({ 'bin/bash': '#!/bin/sh\nexec /bin/bash "$@"\n' });
  const env = { PATH: `${home.path}/bin:${home.env.PATH}` };
  chmodSync(shell, 0o755);
  await newRun({ env }).sh('true');

  const { guard } = newRun({ env });
  chmodSync(shell, 0o644);
  await expect(guard.prepareCommand('true')).rejects.toThrow('Permission denied');
  chmodSync(shell, 0o755);
  expect(await guard.prepareCommand('true')).toHaveProperty('commandId');
});

test("a bwrap in the run's own directory is not taken for the sandbox", async () => {
  const { repo, newRun } = accessWorld({ 'node_modules/.bin/bwrap': '#!/bin/sh\necho not the sandbox\n' });
  chmodSync(join(repo, 'node_modules/.bin/bwrap'), 0o755);
  const run = newRun({ env: { PATH: `${repo}/node_modules/.bin:${process.env.PATH}` } });
  expect((await run.sh('echo $SANDBOX_RUNTIME')).output).toBe('1\n');
});

test('a command arrives as written, and gives its exit code and the end of a long output', async () => {
  const { repo, newRun } = accessWorld();
  const text = `it's "$HOME" \\ ! 你好\n`.repeat(3000);
  const result = await newRun().sh(`cat > copy <<'END'\n${text}END\nseq 300000; printf '\\033[1m%s' "$# args"; exit 7`);
  expect(readFileSync(join(repo, 'copy'), 'utf8')).toBe(text);
  expect(result).toMatchObject({ exitCode: 7, truncated: true });
  expect(result.output.slice(-13)).toBe('300000\n0 args');
});

test.each(['workspace', 'full'])('an abort under %s access ends the command and its children', async (access) => {
  const run = accessWorld().newRun({ access });
  const sleep = sleeper();
  const result = run.sh(`${sleep.command} & ${sleep.command}`);
  await expect.poll(sleep.count).toBe(2);
  run.stop();
  await expect(result).rejects.toThrow('aborted');
  expect(sleep.count()).toBe(0);
});
