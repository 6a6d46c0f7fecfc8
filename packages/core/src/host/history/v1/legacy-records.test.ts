import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { replayLegacyRecords } from './legacy-records.ts';

const id = 'sa-0000000a';
const move = (ts, from, to, fields?) => JSON.stringify({ ts, type: 'transition', id, from, to, ...fields });
const HISTORY = [
  JSON.stringify({ ts: 1, type: 'created', subagentId: id, slug: 'kept' }),
  move(2, 'created', 'running'),
  move(3, 'running', 'idle', { rounds: 1 }),
  move(4, 'lost', 'running'),
  move(5, 'running', 'error', { error: 'It broke.' }),
  JSON.stringify({ ts: 6, type: 'update', id, worktreeCleaned: true }),
];

test('damaged, illegal and stray lines are counted and change nothing', async () => {
  const noise = fc.oneof(
    fc.constantFrom(
      HISTORY[0].replace('kept', 'duplicate'),
      move(9, 'created', 'closed'),
      move(9, 'closed', 'running'),
      JSON.stringify({ type: 'update', id, status: 'closed' }),
      JSON.stringify({ type: 'update', id: 'sa-0000000b', slug: 'stray' }),
    ),
    fc.json(),
    fc.integer({ min: 1, max: 40 }).map((length) => HISTORY[4].slice(0, length)),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(noise, { maxLength: 3 }), { minLength: 6, maxLength: 6 }), async (between) => {
      const { records, skippedLines } = await replayLegacyRecords(
        HISTORY.flatMap((line, at) => [line, ...between[at]]),
      );
      expect(records).toMatchObject([
        { slug: 'kept', status: 'error', rounds: 1, startedAt: 1, endedAt: 5, worktreeCleaned: true },
      ]);
      expect(skippedLines).toBe(between.flat().length);
    }),
    { seed: 5 },
  );
});
