import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { accessWorld, outsideServer } from './fixture.ts';

const NEEDS = { state: ['~/.codex'], settings: ['~/.codex/config.toml'], passEnv: ['OWN_KEY'] };

async function runWhole({ guard }, cwd, script, ...words) {
  const { file, args, env } = await guard.prepareEngine(
    { file: 'sh', args: ['-c', script, 'sh', ...words], env: {} },
    NEEDS,
  );
  return new Promise((resolve) => execFile(file, args, { cwd, env }, (_error, stdout) => resolve(stdout)));
}

test.each([
  ['workspace', 'inside\nstate\n'],
  ['read-only', 'state\n'],
])('under %s access, an engine writes only its own state and what a command could', async (access, written) => {
  const { home, repo, newRun } = accessWorld();
  home.write({ '.codex/config.toml': 'settings' });
  const attempts = {
    inside: 'a',
    state: '~/.codex/a',
    settings: '~/.codex/config.toml',
    outside: '~/a',
    hook: '.git/hooks/a',
  };
  const script = Object.entries(attempts).map(([name, path]) => `echo x > ${path} && echo ${name}`);
  expect(await runWhole(newRun({ access }), repo, script.join('\n'))).toBe(written);
  expect(readFileSync(join(home.path, '.codex/config.toml'), 'utf8')).toBe('settings');
});

test("an engine has its own login and key, and nobody else's", async () => {
  const { home, repo, newRun } = accessWorld();
  home.write({ '.codex/auth.json': 'login ', '.ssh/id': 'ssh ' });
  const run = newRun({ env: { OWN_KEY: 'own', OTHER_KEY: 'other' } });
  expect(await runWhole(run, repo, 'cat ~/.codex/auth.json ~/.ssh/id; echo $OWN_KEY$OTHER_KEY')).toBe('login own\n');
});

test('an engine reaches the network unasked, but no Unix socket', async () => {
  const { home, repo, newRun } = accessWorld();
  const { address } = await outsideServer();
  const socket = join(home.path, 'socket');
  const server = createServer((connection) => connection.end('connected')).listen(socket);
  onTestFinished(() => void server.close());
  const script = `curl -s http://${address}; socat -u UNIX-CONNECT:${socket} -`;
  expect(await runWhole(newRun(), repo, script)).toBe('served\n');
});

test('arguments reach an engine as they are', async () => {
  const { repo, newRun } = accessWorld();
  const words = ['', `'"; touch a; $(touch a) \`touch a\` !\n*`];
  expect(await runWhole(newRun(), repo, 'printf "[%s]" "$@"', ...words)).toBe(`[][${words[1]}]`);
  expect(existsSync(join(repo, 'a'))).toBe(false);
});

test('without a sandbox, an engine waits for a yes', async () => {
  const { repo, newRun } = accessWorld();
  const run = newRun({ env: { PATH: '/nowhere' } });
  const refused = expect(runWhole(run, repo, 'true')).rejects.toMatchObject({ code: 'access_denied' });
  expect(await run.asked()).toMatchObject({ kind: 'command', subject: 'sh' });
  run.answer('deny');
  await refused;
});

test('state inside a protected folder is refused with the cause', async () => {
  const { home, newRun } = accessWorld();
  const { guard } = newRun({ cwd: home.path });
  const launch = guard.prepareEngine({ file: 'true', args: [], env: {} }, { ...NEEDS, state: ['~/.zsw/state/own'] });
  await expect(launch).rejects.toThrow('is read-only for a run in');
});
