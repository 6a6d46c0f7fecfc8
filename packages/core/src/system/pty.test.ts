import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { endRunProcesses, markedEnv } from './processes.ts';
import { runInPty } from './pty.ts';

async function start(script, env = { PATH: process.env.PATH }) {
  const run = { output: '' };
  const launch = { file: '/bin/sh', args: ['-c', script], env };
  return Object.assign(run, await runInPty(launch, { cwd: tmpdir(), onOutput: (text) => (run.output += text) }));
}

test('gives a terminal, no input and the exit code', async () => {
  const run = await start('test -t 1 && echo "terminal 终端"; cat; printf "\\033[1mbold\\033"; exit 7');
  expect(await run.exitCode).toBe(7);
  expect(run.output).toBe('terminal 终端\r\n\x1b[1mbold\x1b');
});

test('loses no output when programs exit while the reader is busy', async () => {
  const runs = await Promise.all(Array.from({ length: 20 }, () => start('head -c 10000 /dev/zero | tr "\\0" x')));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
  await Promise.all(runs.map((run) => run.exitCode));
  expect(runs.map((run) => run.output.length)).toEqual(runs.map(() => 10_000));
});

test('resizes, and keeps what a program prints while it is being stopped', async () => {
  const runId = crypto.randomUUID();
  const script = `trap "trap '' TERM; stty size </dev/tty; exit 3" TERM; echo ready; while :; do sleep 0.05; done`;
  const run = await start(script, markedEnv({ PATH: process.env.PATH }, runId));
  await expect.poll(() => run.output).toContain('ready');
  run.resize(61, 17);
  await endRunProcesses(runId);
  expect(await run.exitCode).toBe(3);
  expect(run.output).toContain('17 61');
  run.resize(80, 24);
});
