import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { invocationFromPs, invocationOf, listenersAmong, listenersFromLsof } from './listening.ts';

const SERVER = `
  const listen = (host) => new Promise((done) => net.createServer().listen(0, host, function () { done(this.address().port) }));
  Promise.all([listen('127.0.0.1'), listen()]).then((ports) => net.connect(ports[0], () => console.log(ports.join())));
`;

async function startServer(before = '') {
  const child = spawn(process.execPath, ['-e', before + SERVER, 'two words'], { cwd: tmpdir() });
  onTestFinished(() => void child.kill());
  const ports = String(await once(child.stdout, 'data')).split(',');
  return { pid: child.pid, listeners: new Set(ports.map((port) => ({ pid: child.pid, port: Number(port) }))) };
}

test('finds the ports that a process listens on, and not its connections or the ports of others', async () => {
  const [{ pid, listeners }] = await Promise.all([startServer(), startServer()]);
  expect(new Set(await listenersAmong([pid, 2 ** 22 - 1]))).toEqual(listeners);
});

test.runIf(process.platform === 'linux')('tells arguments from a title', async () => {
  const [plain, titled] = await Promise.all([startServer(), startServer('process.title = "npm run dev";')]);
  const folder = realpathSync(tmpdir());
  const args = [process.execPath, '-e', SERVER, 'two words'];
  expect(await invocationOf(plain.pid)).toEqual({ args, folder, isExact: true });
  expect(await invocationOf(titled.pid)).toEqual({ args: ['npm', 'run', 'dev'], folder, isExact: false });
});

test.runIf(['/usr/bin/lsof', '/usr/sbin/lsof'].some(existsSync))('lsof and ps tell the same', async () => {
  const { pid, listeners } = await startServer('process.title = "npm run dev";');
  expect(new Set(await listenersFromLsof([pid]))).toEqual(listeners);
  expect(await listenersFromLsof([process.ppid, pid])).toEqual(expect.arrayContaining([...listeners]));
  expect(await invocationFromPs(pid)).toMatchObject({ args: ['npm', 'run', 'dev'], folder: realpathSync(tmpdir()) });
});
