import { expect, test } from 'vitest';
import { locateCheckout } from '../../git/checkout.ts';
import { PatchRecords } from '../records.ts';
import { workshop } from '../test/workshop.ts';
import { combinePassing } from './bisect.ts';

/** Lands patches that each write their id to a file, given as `{ id: path }`, under a check that sees the words in all the files. */
async function land(patches, passes) {
  const { sh, repo, env, store, stored } = workshop({});
  const repository = new PatchRecords(store).repository(await locateCheckout(repo, env), env);
  const from = sh('git write-tree').trim();
  const candidates = Object.entries(patches).map(([id, path]) => {
    const to = sh(`git rm -qrf --ignore-unmatch .; echo ${id} > ${path}; git add .; git write-tree`).trim();
    return { id, from, to, conflicts: [] };
  });
  const checked = new Set();
  const { steps, rejected } = await combinePassing({ repository, tree: from, root: null }, candidates, async (tree) => {
    checked.add(tree);
    return { command: '', output: '', passed: passes(stored(`grep -h . ${tree} || true`).split('\n')) };
  });
  return { landed: steps.map(({ candidate }) => candidate.id), rejected, checks: checked.size };
}

test('one culprit among sixteen takes seven checks', async () => {
  const patches = Object.fromEntries(Array.from({ length: 16 }, (_, index) => [`p${index}`, `f${index}`]));
  const { landed, rejected, checks } = await land(patches, (words) => !words.includes('p9'));
  expect([landed.length, rejected.map(({ id }) => id), checks]).toEqual([15, ['p9'], 7]);
});

test('of two that fail only together the later is left out, and one that collided only with it lands', async () => {
  const { landed, rejected } = await land(
    { a: 'a', b: 'shared', c: 'shared' },
    (words) => !(words.includes('a') && words.includes('b')),
  );
  expect(landed).toEqual(['a', 'c']);
  expect(rejected).toMatchObject([{ id: 'b', reason: 'check-failed' }]);
});

test.each([1, 20])('a check that is broken already says so after two tries, with %i patches', async (length) => {
  const patches = Object.fromEntries(Array.from({ length }, (_, index) => [`p${index}`, `f${index}`]));
  const { landed, rejected, checks } = await land(patches, () => false);
  expect([landed, checks]).toEqual([[], 2]);
  expect(rejected).toMatchObject(Array(length).fill({ reason: 'check-failed', brokenAlready: true }));
});

test('a patch that mends a failing check lands', async () => {
  expect((await land({ mend: 'a' }, (words) => words.includes('mend'))).landed).toEqual(['mend']);
});
