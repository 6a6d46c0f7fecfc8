import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { commandMark } from '../../packages/core/src/system/processes.ts';
import { sleeper } from '../support/runs.ts';
import { sharedHost } from '../support/shared-host.ts';
import { accessWorld, outsideServer } from './fixture.ts';

const { hostedWorld } = sharedHost();

const SERVER = {
  'server.cjs': `const [, , port, answer, host] = process.argv;
    require('http').createServer((request, response) => {
      console.log('asked for ' + request.url);
      response.end(/(127\\.0\\.0\\.1|^::1)$/.test(request.socket.remoteAddress) ? answer : 'a stranger');
    }).listen(port, host, () => require('fs').writeFileSync(process.env.TMPDIR + '/up', ''));`,
};
const serve = (port, answer, host = '') =>
  `node server.cjs ${port} ${answer} ${host} & until [ -e $TMPDIR/up ]; do sleep 0.02; done`;

test('a server answers in later commands, which can read its output and stop it', async () => {
  const run = accessWorld(SERVER).newRun();
  const [, log] = /Its output goes to (\S+)\./.exec(await run.tool(serve(3000, 'mine')));
  expect(await run.tool('curl -s localhost:3000/page')).toBe('mine');
  await expect.poll(() => run.tool(`cat ${log}`)).toBe('asked for /page');
  expect(await run.tool('pkill -f server.cjs; while pgrep -f server.cjs >/dev/null; do :; done; echo stopped')).toBe(
    'stopped',
  );
  expect(await run.tool('curl -s localhost:3000')).toContain('exited with code 7');
});

test("runs each have the port that the user's own server is on, and the host reaches each", async () => {
  const { guards, newRun } = accessWorld(SERVER);
  const { port, seen } = await outsideServer();
  const runs = [newRun(), newRun(), newRun()];
  await Promise.all(['', '127.0.0.1', '::1'].map((host, at) => runs[at].tool(serve(port, `run-${at}`, host))));
  for (const [at, run] of runs.entries()) {
    expect(await run.tool(`curl -s localhost:${port}`)).toBe(`run-${at}`);
    const connection = guards.connect(commandMark(run.id), port);
    connection.write('GET / HTTP/1.0\r\n\r\n');
    expect(await text(connection)).toContain(`run-${at}`);
    expect(run.requests()).toEqual([]);
  }
  expect(seen).toEqual([]);
});

test("a service on the user's machine is a request, whatever its protocol", async () => {
  const server = createServer((socket) => socket.once('data', (bytes) => socket.end(`heard ${bytes}`)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const run = accessWorld().newRun();
  const query = `exec 3<>/dev/tcp/localhost/${port}; printf query >&3; cat <&3`;

  const denied = run.tool(query);
  expect(await run.asked()).toMatchObject({ kind: 'network', subject: `localhost:${port}` });
  run.answer('deny');
  expect(await denied).toContain(`The user denied the connection to localhost:${port}`);
  expect(await denied).not.toContain('heard');

  const allowed = run.tool(query);
  await run.asked();
  run.answer('allow', 'run');
  expect([await allowed, await run.tool(query)]).toEqual(['heard query', 'heard query']);
  expect(await run.tool('curl -sS localhost:9')).toContain('Failed to connect');
});

test("a background process's request outlasts the command that started it", async () => {
  const run = accessWorld().newRun();
  const { port } = await outsideServer();
  const started = run.tool(`curl -s localhost:${port} >answer 2>&1 & until [ -e gate ]; do sleep 0.02; done`);
  await run.asked();
  await run.tool('touch gate');
  await started;
  run.answer('allow');
  await expect.poll(() => run.tool('cat answer')).toBe('served');
});

test("a run uses Unix sockets of its own, and none of the user's, however late that was made", async () => {
  const { home, repo, newRun } = accessWorld();
  const listen = async (path) => {
    const server = createServer((connection) => connection.end('theirs'));
    await once(server.listen(path), 'listening');
    onTestFinished(() => void server.close());
  };
  const run = newRun();
  for (const place of ['/tmp/own', '$TMPDIR/own', 'own']) {
    await run.tool(
      `socat UNIX-LISTEN:${place} SYSTEM:'echo mine' &>/dev/null & until [ -S ${place} ]; do sleep 0.02; done`,
    );
    expect(await run.tool(`socat -u UNIX-CONNECT:${place} -`)).toBe('mine');
  }

  await Promise.all([join(repo, 'early'), `\0${home.path}`].map(listen));
  const targets = ['UNIX-CONNECT:early', 'UNIX-CONNECT:$HOME/late', 'ABSTRACT-CONNECT:$HOME'];
  const tries = targets.map((target) => `socat -u ${target} -`).join('; ');
  const result = run.tool(`touch started; until [ -e gate ]; do sleep 0.02; done; ${tries}`);
  await run.tool('until [ -e started ]; do sleep 0.02; done');
  await listen(join(home.path, 'late'));
  home.write({ 'project/gate': '' });
  expect((await result).match(/Connection refused/g)).toHaveLength(3);
});

test('a command can neither undo its sandbox nor end it for the next', async () => {
  const run = accessWorld().newRun();
  expect(
    await run.tool('ls /proc/1/root/ || unshare -Ur true || [ -w /proc/sys/kernel/hostname ] || echo held'),
  ).toMatch(/^held$/m);
  await run.tool('kill -9 1');
  expect(await run.tool('echo alive >/dev/stderr')).toBe('alive');
});

test.each(['workspace', 'full'])('under %s access, a server lasts as long as its conversation', async (access) => {
  const { client, start, run, wait, zsw } = await hostedWorld();
  const sleep = sleeper();
  await run(`«run ${sleep.command} &»`, { access });
  expect(sleep.count()).toBe(0);

  for (const end of ['close', 'cancel', 'delete']) {
    const id = await start(`«run ${sleep.command} &»`, { access, conversation: true, runner: 'spawn' });
    await wait(id);
    await client.call('agents.message', { id, text: '«run echo again»' });
    expect(await wait(id)).toMatchObject({ status: 'idle', output: 'tool said: again' });
    expect(sleep.count()).toBe(1);
    await zsw([end, '--id', id]);
    expect(sleep.count()).toBe(0);
  }
});
