import * as fc from 'fast-check';
import { test } from 'vitest';
import { FILES, Model, PLACES } from './test/model.ts';
import { workshop } from './test/workshop.ts';

const { ZSW_FUZZ_RUNS = 15, ZSW_FUZZ_SEED = 1 } = process.env;

const WEIGHTS = {
  ...{
    start: 2,
    turn: 2,
    part: 3,
    apply: 4,
    land: 2,
    branch: 1,
    undo: 3,
    undoEntry: 2,
    redo: 3,
    discard: 1,
    delete: 1,
  },
  ...{ kill: 1, edit: 4, commit: 2, switch: 2, clean: 1, restore: 1, prune: 1 },
};
const place = fc.constantFrom(...PLACES);
const step = (action) => fc.record({ action, run: fc.nat(2), place, other: place, flag: fc.boolean() });
const anyAction = fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name)));
const sequence = fc.tuple(
  fc.array(step(fc.constant('edit')), { maxLength: 2 }),
  step(fc.constant('start')),
  fc.array(step(anyAction), { minLength: 4, maxLength: 10 }),
);

test('no order of steps loses a byte, and every state agrees with the files', { timeout: 0 }, async () => {
  // One repository for all, so that its worktree is reused.
  const shop = workshop(FILES);
  shop.sh('git tag first');
  await fc.assert(
    fc.asyncProperty(sequence, async (steps) => {
      shop.sh(`git checkout -qf --detach first; git clean -fq
        git for-each-ref --format='delete %(refname)' refs/heads | git update-ref --stdin
        git switch -qc other; git switch -qc main`);
      const model = new Model(shop);
      try {
        for (const each of steps.flat()) {
          await model.play(each).catch((cause) => {
            const played = steps.flat().slice(0, steps.flat().indexOf(each) + 1);
            throw new Error(played.map((step) => Object.values(step).join(' ')).join('\n'), { cause });
          });
        }
      } finally {
        for (const run of model.runs) await model.remove(run);
      }
    }),
    { seed: Number(ZSW_FUZZ_SEED), numRuns: Number(ZSW_FUZZ_RUNS), endOnFailure: true, unbiased: true },
  );
});
