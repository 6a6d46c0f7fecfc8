import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { isAlive } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { endRunProcesses, markedEnv } from './processes.ts';

const env = { PATH: process.env.PATH };

/** Starts a program, and gives the first `count` process ids that it and its descendants print. */
async function start(file, args, env, count) {
  const child = spawn(file, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  let output = '';
  child.stdout.on('data', (bytes) => (output += bytes));
  await expect.poll(() => output.split('\n').length).toBeGreaterThan(count);
  const pids = output.split('\n', count).map(Number);
  onTestFinished(() => {
    for (const pid of pids.filter(isAlive)) process.kill(pid, 'SIGKILL');
  });
  return { child, pids };
}
const sh = (script, env, count = 1) => start('/bin/sh', ['-c', script], env, count);
const SLEEP = 'echo $$; exec sleep 100';

test('replaces the marks of the run that a client itself belongs to', () => {
  const outer = markedEnv(env, 'outer');
  expect(outer.ZSW_NESTED).toBe('1');
  expect(markedEnv(outer)).toEqual(markedEnv(env));
  expect(markedEnv(outer, 'inner')).toEqual(markedEnv(env, 'inner'));
});

test("ends a run's tree, however it hides, and nothing else", async () => {
  const runId = randomUUID();
  const stubborn = JSON.stringify(['-c', `trap '' TERM; ${SLEEP}`]);
  const script = `require('node:child_process').spawn('/bin/sh', ${stubborn}, { detached: true, env: {}, stdio: 'inherit' });
    console.log(String(process.pid));`;
  const [tree, orphan, unmarked, otherRun] = await Promise.all([
    start(process.execPath, ['-e', script], markedEnv(env, runId), 2),
    sh('sleep 100 & echo $!', markedEnv(env, runId)),
    sh(SLEEP, { ...env, NOTE: `ZSW_RUN_MARK=${runId}` }),
    sh(SLEEP, markedEnv(env, `${runId}-2`)),
  ]);

  await endRunProcesses(runId);

  expect([...tree.pids, ...orphan.pids].filter(isAlive)).toEqual([]);
  expect([...unmarked.pids, ...otherRun.pids].map(isAlive)).toEqual([true, true]);
});

test.runIf(process.platform === 'linux')('finds a process that is in the middle of starting a program', async () => {
  const forever = 'exec /bin/sh -c "$0" "$0"';
  for (let round = 0; round < 10; round++) {
    const runId = randomUUID();
    const child = spawn('/bin/sh', ['-c', forever, forever], { env: markedEnv(env, runId), stdio: 'ignore' });
    onTestFinished(() => void child.kill('SIGKILL'));
    await endRunProcesses(runId);
    expect(isAlive(child.pid)).toBe(false);
  }
});

test('lets a process clean up before it is killed', async () => {
  const runId = randomUUID();
  const { child } = await sh('trap "exit 7" TERM; echo $$; read _', markedEnv(env, runId));
  const [[code]] = await Promise.all([once(child, 'exit'), endRunProcesses(runId)]);
  expect(code).toBe(7);
});

test.each(['is killed', 'stops'])('leaves nothing of a host that %s', async (ending) => {
  const script = `
    import { spawn } from 'node:child_process';
    import { markedEnv, startReaper } from '${new URL('processes.ts', import.meta.url)}';
    const reaper = startReaper();
    spawn('/bin/sh', ['-c', '${SLEEP}'], { env: markedEnv(process.env), detached: true, stdio: 'inherit' });
    process.stdin.resume().on('end', () => reaper.stop());`;
  const host = await start(process.execPath, ['--input-type=module', '-e', script], env, 1);
  const ofAnotherHost = await sh(SLEEP, markedEnv(env));

  if (ending === 'stops') host.child.stdin.end();
  else host.child.kill('SIGKILL');
  await once(host.child, 'close');

  await expect.poll(() => isAlive(host.pids[0])).toBe(false);
  expect(isAlive(ofAnotherHost.pids[0])).toBe(true);
});
