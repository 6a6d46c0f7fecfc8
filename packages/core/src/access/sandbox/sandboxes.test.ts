import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openStore } from '../../store/index.ts';
import { dataPaths } from '../../system/paths.ts';
import { Sandboxes } from './sandboxes.ts';

test('a host that dies before or after recording its scratch folder leaves none for good', async () => {
  const home = createHome();
  const store = openStore(dataPaths(home.env), home.env);
  const temp = join(home.path, 'tmp');
  mkdirSync(temp);
  vi.stubEnv('TMPDIR', temp);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    store.database.close();
    home.remove();
  });

  vi.spyOn(store.database, 'run').mockImplementationOnce(() => {
    throw new Error('The host died.');
  });
  expect(() => new Sandboxes(store).join({})).toThrow('The host died.');
  new Sandboxes(store).join({});
  expect(readdirSync(temp)).toHaveLength(1);

  await new Sandboxes(store).close();
  expect(readdirSync(temp)).toEqual([]);
});
