import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createHome } from '@zsw/test-kit';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { isWithin, realPath } from './real-path.ts';

test('it names the file that the kernel writes to, through any mix of links and dots', async () => {
  const home = createHome();
  onTestFinished(home.remove);
  // Deep enough that no generated path climbs out of the home.
  const start = join(home.path, '1/2/3/4/5/6');
  mkdirSync(join(start, 'folder/inner'), { recursive: true });
  const links = {
    deep: 'folder/inner',
    up: '..',
    absolute: start,
    chain: 'deep/..',
    dangling: 'folder/new',
    loop: 'loop',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(start, name));
  const names = fc.array(fc.constantFrom('.', '..', '', 'folder', 'inner', ...Object.keys(links)), { maxLength: 4 });

  let compared = 0;
  const agrees = fc.property(names, fc.constantFrom('file', 'dangling'), (folders, last) => {
    const path = [start, ...folders, last].join('/');
    const predicted = realPath(path);
    try {
      writeFileSync(path, '');
    } catch {
      return;
    }
    compared++;
    expect(predicted).toBe(realpathSync.native(path));
  });
  await fc.assert(agrees, { seed: 1, numRuns: 500 });
  expect(compared).toBeGreaterThan(100);
});

test('a folder does not hold its namesake with a longer name', () => {
  expect(['/a/b', '/a/b/c', '/a/bc'].map((path) => isWithin(path, '/a/b'))).toEqual([true, true, false]);
  expect(isWithin('/a', '/')).toBe(true);
});
