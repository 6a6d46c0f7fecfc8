import { expect, test } from 'vitest';
import { sharedWorkflowWorlds } from './support.ts';

const sharedWorld = sharedWorkflowWorlds();

test('a runaway script ends with its cause', async () => {
  const { runScript } = await sharedWorld();
  const causes = {
    'const deeper = (n) => deeper(n + 1) + 1\ndeeper(0)': /recursion is too deep \(.*:2\)/,
    'const deeper = async () => deeper()\nawait deeper()': /recursion is too deep/,
    "JSON.parse('['.repeat(1e6))": /recursion is too deep/,
    'const all = []\nwhile (true) all.push(new ArrayBuffer(1e7))': /out of memory/,
    'let all\nfor (let size = 1e8; ; ) try { all = [all, new ArrayBuffer(size)] } catch (error) { if (!(size >>= 1)) throw error }':
      /out of memory/,
    'await new Promise(() => {})': /nothing can settle/,
    'await new Promise((resolve) => clearTimeout(setTimeout(resolve, 1e9)))': /nothing can settle/,
    "while (true) agent('forgot to wait')": /without waiting/,
    "while (true) await agent('').catch(() => {})": /endless loop/,
    'const loop = {}\nloop.loop = loop\nreturn loop': /circular/,
  };
  for (const [body, cause] of Object.entries(causes)) {
    expect.soft((await runScript(body)).failure?.message, body).toMatch(cause);
  }
});

test('an endless loop is ended or can be cancelled, and the host serves other runs meanwhile', async () => {
  const { launch, runScript, wait, call } = await sharedWorld();
  const spinning = await launch('while (true) await null');
  const matching = await launch("return /(a+)+$/.test('a'.repeat(99) + 'b')");
  expect((await runScript('return 1')).structured).toBe(1);
  expect((await call('runs.cancel', { id: matching })).run.status).toBe('cancelled');
  expect((await wait(spinning)).failure.message).toMatch(/endless loop/);
});

test('a script reaches no file, process, network, clock or randomness', async () => {
  const { runScript } = await sharedWorld();
  const run = await runScript(`
    const outer = agent.constructor.constructor('return this')()
    const attempts = [() => Date['now'](), () => new (new Date(0).constructor)(), () => Math['random']()]
    return [['process', 'require', 'fetch', 'std', 'os', 'performance'].filter((name) => name in outer), await parallel(attempts)]`);
  expect(run.structured).toEqual([[], [null, null, null]]);
});
