import { rmSync } from 'node:fs';
import { dataPaths } from '@zsw/core/client';
import { afterAll, onTestFinished } from 'vitest';
import { withDriver } from './runs.ts';
import { createWorld } from './world.ts';

/**
 * `testWorld` and `hostedWorld` for a file whose tests can take turns on one home, host and engine worker, which are
 * slow to start. Each test still gets its own repository and script, an empty history and the default settings.
 */
export function sharedHost() {
  let shared;
  let currentScript;
  let tests = 0;
  afterAll(() => shared?.dispose());

  async function tidyUp() {
    const { call } = await shared.connect();
    const { runs } = await call('runs.list', {});
    await Promise.all(runs.map(({ id }) => call('runs.cancel', { id })));
    for (const { id, console } of runs) {
      if (console) await call('console.close', { id });
      await call('runs.delete', { id, force: true });
    }
    rmSync(dataPaths(shared.home.env).settings, { force: true });
    shared.model.reset();
  }

  async function testWorld({ files, script } = {}) {
    shared ??= await createWorld({ script: (request) => currentScript?.(request) });
    currentScript = script;
    onTestFinished(tidyUp);
    const repo = shared.home.createRepo(files, `${++tests}-project`);
    return { ...shared, repo, zsw: (args, options?) => shared.zsw(args, { cwd: repo, ...options }) };
  }

  return { testWorld, hostedWorld: async (options?) => withDriver(await testWorld(options)) };
}
