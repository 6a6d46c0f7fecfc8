import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { sleeper } from '../support/runs.ts';
import { sharedHost } from '../support/shared-host.ts';
import { CLI } from '../support/world.ts';
import { outsideServer } from './fixture.ts';

const { hostedWorld } = sharedHost();

const call = (tool, input) => `«call ${tool} ${JSON.stringify(input)}»`;
const isAsking = ({ requests }) => requests.length > 0;

test.each(['appserver', 'spawn'])('editing, testing and committing on %s need no answer', async (runner) => {
  const files = { 'package.json': { scripts: { test: 'node --test' } } };
  const { home, repo, run, transcript } = await hostedWorld({ files });
  const edit = call('write', { path: 'a.test.js', content: "require('node:test')('passes', () => {})" });
  const done = await run(`${edit} «run npm test && git add -A && git commit -qm Test && echo committed»`, {
    runner,
  });
  expect(done.output).toContain('committed');
  expect((await transcript(done.id)).filter(({ type }) => type === 'notice')).toEqual([]);
  expect(home.git(repo, 'show', '--name-only', '--format=')).toBe('a.test.js\n');
  expect(readdirSync(repo).sort()).toEqual(['.git', 'a.test.js', 'package.json']);
});

test('a worktree agent commits beside a run in the checkout, and its patch holds only its own work', async () => {
  const { start, run } = await hostedWorld();
  const sleep = sleeper();
  await start(`«run ${sleep.command}»`);
  await expect.poll(sleep.count).toBe(1);
  const done = await run('«run touch one && git add -A && git commit -qm One && touch two && echo ok»', {
    worktree: true,
  });
  expect(done.output).toBe('tool said: ok');
  const patch = readFileSync(done.patch.file, 'utf8');
  expect(patch.match(/^diff .*/gm)).toEqual(['diff --git a/one b/one', 'diff --git a/two b/two']);
});

test('a write outside shows on a waiting CLI, and zsw answer lets it happen', async () => {
  const { home, start, zsw } = await hostedWorld();
  const outside = join(home.path, 'outside.txt');
  const id = await start(call('write', { path: '../outside.txt', content: 'written' }));
  const waiting = zsw(['wait', '--id', id]);
  await expect.poll(() => waiting.output.stderr).toContain(`asks to write ${outside}`);
  expect(existsSync(outside)).toBe(false);

  for (const flags of [[], ['--allow', '--deny'], ['--text', 'yes'], ['--deny', '--scope', 'run']])
    expect(await zsw(['answer', '--id', id, ...flags])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('invalid_input'),
    });
  expect((await zsw(['answer', '--id', id, '--allow'])).json.request).toMatchObject({
    kind: 'write',
    subject: outside,
  });
  expect((await waiting).code).toBe(0);
  expect(readFileSync(outside, 'utf8')).toBe('written');
});

test('a denied read or connection gives the model nothing, and a cancel withdraws a request', async () => {
  const { home, model, start, wait, zsw, recordWhere } = await hostedWorld();
  const server = await outsideServer();
  home.write({ '.ssh/id': 'private-key' });
  const ids = [await start(call('read', { path: '~/.ssh/id' })), await start(`«run ${server.fetch()}»`)];
  for (const id of ids) {
    await recordWhere(id, isAsking);
    await zsw(['answer', '--id', id, '--deny']);
    expect((await wait(id)).output).toContain('The user denied');
  }
  expect(JSON.stringify(model.requests)).not.toContain('private-key');
  expect(server.seen).toEqual([]);

  const id = await start(`«run ${server.fetch()}»`);
  await recordWhere(id, isAsking);
  await zsw(['cancel', '--id', id]);
  expect(await wait(id)).toMatchObject({ status: 'cancelled', requests: [], waitingFor: null });
});

test('keys reach neither commands nor the data folder, and one that an agent finds is not recorded', async () => {
  const key = 'key-of-the-client';
  const { home, reconnect } = await hostedWorld({ files: { '.env': `${key} postgres` } });
  const { run } = await reconnect({ MOCK_API_KEY: key, POSTGRES_PASSWORD: 'postgres' });
  const stored = (isWanted = (_name) => true) =>
    readdirSync(join(home.path, '.zsw'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && isWanted(entry.name))
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
      .join('');

  const confined = await run(
    `«run env; cat ~/.pi/agent/models.json» ${call('grep', { pattern: 'apiKey', path: '~' })}`,
  );
  expect(confined.status).toBe('closed');
  expect(stored()).toContain('ZSW_NESTED=1');
  expect(stored()).not.toMatch(/key-of-the-client|dummy-key-for-tests/);

  const free = await run('«run cat ~/.pi/agent/models.json; head -c 5 .env; sleep 0.1; tail -c +6 .env»', {
    access: 'full',
  });
  expect(free.output).toMatch(/"apiKey":"\[redacted\]".*\[redacted\] postgres$/);
  expect(stored((name) => name !== basename(free.sessionId))).not.toMatch(/key-of-the-client|dummy-key-for-tests/);
});

test('zsw inside the sandbox lists runs but commands nothing, with or without ZSW_NESTED', async () => {
  const { run, zsw } = await hostedWorld();
  const listed = await run(`«run node ${CLI} list»`);
  expect(listed.output).toContain(listed.id);
  const trusted = await run(`«run env -u ZSW_NESTED node ${CLI} trust»`);
  expect(trusted.output).toContain('nested_call');
  const direct = await run(`«run env -u ZSW_NESTED -u ZSW_HOST_RELAY node ${CLI} trust»`);
  expect(direct.output).toContain('Command exited with code 1');
  expect((await zsw(['trust', '--show'])).json.state).toBe('untrusted');
});

test('after the host is killed git sees no placeholder, and the next host removes them', async () => {
  const { home, repo, client, start, reconnect, terminalShows } = await hostedWorld();
  const sleep = sleeper();
  const [, temp] = await terminalShows(await start(`«run echo "<$TMPDIR>"; ${sleep.command}»`), /<(\/.*)>/);
  process.kill(client.host.pid, 'SIGKILL');
  await client.closed;
  await expect.poll(sleep.count).toBe(0);
  expect(readdirSync(repo)).toContain('.pi');
  expect(home.git(repo, 'status', '--short', '--untracked-files=all')).toBe('');

  await reconnect();
  expect(readdirSync(repo).sort()).toEqual(['.git', 'README.md']);
  expect(existsSync(join(repo, '.git/commondir'))).toBe(false);
  await expect.poll(() => existsSync(temp)).toBe(false);
});

test('an agent in a worktree has a stash of its own, and commits', async () => {
  const { run, home, repo } = await hostedWorld();
  home.write({ [`${basename(repo)}/README.md`]: 'Set aside\n' });
  home.git(repo, 'stash');
  const own = 'git stash clear; echo mine > README.md; git stash -q; git stash list | wc -l; git stash pop -q';
  const done = await run(`«run ${own}; git commit -qam mine && git log -1 --format=is:%s»`, { worktree: true });
  expect(done).toMatchObject({ patch: { files: 1 }, output: expect.stringMatching(/\b1\s+is:mine/) });
  expect(home.git(repo, 'stash', 'show', '-p')).toContain('Set aside');
});

test('the CLI offers a prefix, lists the permission and takes it back', async () => {
  const { start, zsw } = await hostedWorld();
  const outside = (command) => call('bash', { command, outside_sandbox: 'It needs to' });
  const id = await start(outside('git status -s') + outside('git status -sb'));
  const waiting = zsw(['wait', '--id', id]);
  await expect.poll(() => waiting.output.stderr).toContain("--allow --scope project --prefix 'git status'");
  await zsw(['answer', '--id', id, '--allow', '--scope', 'project', '--prefix', 'git status']);
  expect((await waiting).code).toBe(0);

  const { json } = await zsw(['permissions']);
  expect(json).toMatchObject([{ kind: 'prefix', subject: 'git status', run: null }]);
  await zsw(['permissions', '--revoke', json[0].id]);
  expect((await zsw(['permissions'])).json).toEqual([]);
});

test("a command's write elsewhere is asked for by its folder, which then stays writable", async () => {
  const { home, run, start, zsw } = await hostedWorld();
  const folder = join(home.path, 'shared-notes');
  home.write({ 'shared-notes/old.md': '' });
  const id = await start(`«run touch ${folder}/new.md»`);
  const waiting = zsw(['wait', '--id', id]);
  await expect.poll(() => waiting.output.stderr).toContain(`asks to write ${folder}\n  | A command failed to write`);
  await zsw(['answer', '--id', id, '--allow', '--scope', 'project']);
  await waiting;
  await run(`«run touch ${folder}/later.md»`);
  expect(readdirSync(folder)).toContain('later.md');
});
