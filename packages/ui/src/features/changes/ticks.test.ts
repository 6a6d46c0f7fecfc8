import { expect, test } from 'vitest';
import { fileTick, isHunkTicked, isWhole, overallTick, toggleFiles, toggleHunk } from './ticks.ts';

const [first, second] = [
  { oldStart: 1, lines: ['+one'] },
  { oldStart: 20, lines: ['+two'] },
];
const files = [{ path: 'a' }, { path: 'b' }];
const withoutSecond = toggleHunk(new Map(), 'a', [first, second], second);

test('the ticks of hunks add up to those of their file and of the patch', () => {
  expect([fileTick(withoutSecond, files[0]), overallTick(withoutSecond, files)]).toEqual(['mixed', 'mixed']);
  expect(fileTick(toggleHunk(withoutSecond, 'a', [first, second], first), files[0])).toBe(false);
  expect(fileTick(toggleHunk(withoutSecond, 'a', [first, second], second), files[0])).toBe(true);
  expect(overallTick(toggleFiles(withoutSecond, files), files)).toBe(true);
  expect(overallTick(toggleFiles(new Map(), files), files)).toBe(false);
});

test('when the agent goes on, a hunk stays unticked until it is rewritten', () => {
  const later = [first, { ...second, newStart: 27 }, { ...second, lines: ['+rewritten'] }];
  expect(later.map((hunk) => isHunkTicked(withoutSecond, 'a', hunk))).toEqual([true, false, true]);
});

test("a change that removes the user's work is ticked only by name", () => {
  const removal = { path: 'notes', leftOut: true };
  const named = toggleFiles(new Map(), [removal]);
  const states = [new Map(), named, toggleFiles(named, [removal])];
  expect(states.map((ticks) => fileTick(ticks, removal))).toEqual([false, true, false]);
  expect(states.map((ticks) => isWhole(ticks, [...files, removal]))).toEqual([true, false, true]);
});
