import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isAlive } from '@zsw/test-kit';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startEngineWorld } from '../support/engine.ts';
import { pi } from './setups/pi.ts';

const EXTENSION = `export default (pi) => {
  const tool = (name, execute) => pi.registerTool({ name, label: name, description: name, parameters: { type: 'object' }, execute });
  const stuck = (name, stay) => tool(name, () => {
    require('node:fs').writeFileSync(process.env.HOME + '/' + name, '');
    return stay();
  });
  stuck('ignore_stop', () => new Promise(() => {}));
  stuck('block_thread', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));
  tool('give_nothing', async () => ({ content: null }));
  tool('abort', async (_id, _input, _signal, _update, context) => (context.abort(), { content: [], terminate: true }));
  tool('crash', () => new Promise(() => setTimeout(() => { throw new Error('Broke with ' + process.env.MY_API_KEY); })));
};`;

/** The process ids that the turn's commands print, once there are `count`. */
const printedPids = (turn, count) =>
  vi.waitUntil(
    () => {
      const pids = turn.streamed('tool-output').match(/\d+(?=\n)/g);
      return pids?.length === count && pids.map(Number);
    },
    { timeout: 60_000 },
  );

describe.each(['appserver', 'spawn'])('pi on the %s runner', (runner) => {
  let world;
  const stuckIn = (tool) => vi.waitUntil(() => existsSync(join(world.home.path, tool)), { timeout: 60_000 });
  beforeAll(async () => {
    world = await startEngineWorld(pi, { runner, model: 'mock/m1' });
    world.home.write({ 'project/.pi/extensions/faults.js': EXTENSION });
  });
  afterAll(() => world.close());

  test('keeps a background process for the turn and ends it with the turn', async () => {
    const turn = world.start('«run (while :; do echo . >&2; sleep 0.02; done) & echo $!»«hold background»');
    const [pid] = await printedPids(turn, 1);
    await world.model.reached('background');
    expect(isAlive(pid)).toBe(true);
    world.model.release('background');
    expect((await turn.outcome).failure).toBeNull();
    expect(isAlive(pid)).toBe(false);
  });

  test.runIf(runner === 'appserver')(
    "goes on after an extension's empty result, and does not call its abort a success",
    async () => {
      const trusted = { projectTrusted: true };
      expect(await world.run('«call give_nothing {}»«say Done»', trusted)).toMatchObject({
        text: 'Done',
        failure: null,
      });
      expect((await world.run('«call abort {}»«say Done»', trusted)).failure?.message).toContain('extension stopped');
    },
  );

  test("ends a stopped command's tree, even without its environment, and spares another run's", async () => {
    const other = world.start('«run echo $$; sleep 100»');
    const turn = world.start('«run (sleep 100 & echo $!); env -i sleep 100 & echo $!; echo $$; exec env -i sleep 100»');
    const [otherPids, pids] = await Promise.all([printedPids(other, 1), printedPids(turn, 3)]);
    turn.stop();

    expect((await turn.outcome).failure).toBeNull();
    expect(pids.filter(isAlive)).toEqual([]);
    expect(turn.asked.filter((entry) => 'exitCode' in entry)).toHaveLength(1);
    expect(otherPids.filter(isAlive)).toEqual(otherPids);
    other.stop();
    await other.outcome;
  });

  test('ends a command at its timeout and lets the agent go on', async () => {
    const turn = await world.run('«call bash {"command":"sleep 100","timeout":0.05}»');
    expect(turn.text).toContain('Command timed out after 0.05 seconds');
  });

  test('reports a killed worker once its commands are gone, and continues on a new one', async () => {
    const turn = world.start('«say Started»«run echo $PPID; echo $$; sleep 100»');
    const [worker, command] = await printedPids(turn, 2);
    process.kill(worker, 'SIGKILL');

    expect(await turn.outcome).toMatchObject({ text: 'Started', failure: { code: 'engine_crashed' } });
    expect(isAlive(command)).toBe(false);
    expect(await world.run('«say Back»', { session: turn.session() })).toMatchObject({ text: 'Back', failure: null });
    expect(world.model.requests.at(-1).messages.map(({ text }) => text)).toContain('Started');
  });

  test("quotes a crashed worker's last words, without keys", async () => {
    const env = { ...world.home.env, MY_API_KEY: 'a-key-to-keep-quiet' };
    const { failure } = await world.run('«call crash {}»', { env, projectTrusted: true });
    expect(failure).toMatchObject({
      code: 'engine_crashed',
      message: expect.stringContaining('Broke with [redacted]'),
    });
  });

  test.concurrent('stops a turn whose worker has hung', async () => {
    const env = { ...world.home.env, WORKER: 'its own' };
    const turn = world.start('«run echo $PPID»«call block_thread {}»', { env, projectTrusted: true });
    const [worker] = await printedPids(turn, 1);
    await stuckIn('block_thread');
    turn.stop();
    expect((await turn.outcome).failure).toBeNull();
    expect(isAlive(worker)).toBe(false);
  });

  test.concurrent('gives up on a tool that ignores a stop, and leaves other turns running', async () => {
    const other = world.start('«hold other»«say Unharmed»');
    const turn = world.start('«call ignore_stop {}»', { projectTrusted: true });
    await stuckIn('ignore_stop');
    turn.stop();
    expect((await turn.outcome).failure).toBeNull();
    world.model.release('other');
    expect(await other.outcome).toEqual({ text: 'Unharmed', failure: null });
  });
});
