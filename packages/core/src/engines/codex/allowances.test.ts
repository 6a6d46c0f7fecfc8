import { expect, test } from 'vitest';
import { Allowances } from './allowances.ts';

const [past, soon, later] = [-60, 3600, 86_400].map((seconds) => Math.floor(Date.now() / 1000) + seconds);
const used = (usedPercent, resetsAt) => ({ usedPercent, resetsAt });
const full = { limitId: 'codex', primary: used(100, soon) };

test.each([
  ['only a used-up window counts', [{ ...full, secondary: used(40, later) }], soon],
  ['a limit holds until its last window resets', [{ ...full, secondary: used(100, later) }], later],
  ['a time that has passed is none', [{ primary: used(100, past) }], undefined],
  ['an update without the window keeps it', [full, { limitId: null, primary: null }], soon],
  ['an update without the time keeps it', [full, { primary: used(100, null) }], soon],
  ["another limit's update keeps it", [full, { limitId: 'other', primary: used(5, later) }], soon],
  ['of two limits the first is tried', [full, { limitId: 'other', primary: used(100, later) }], soon],
  ['a window with room again is forgotten', [full, { primary: used(0, later) }], undefined],
  ['a spending cap counts', [{ individualLimit: { remainingPercent: 0, resetsAt: later } }], later],
])('%s', (_name, updates, seconds) => {
  const allowances = new Allowances();
  for (const update of updates) allowances.update(update);
  expect(allowances.resetTime).toBe(seconds && seconds * 1000);
});
