import { expect, test } from 'vitest';
import { fileTick, isHunkTicked, overallTick, toggleFiles, toggleHunk } from './ticks.ts';

const [first, second] = [
  { oldStart: 1, lines: ['+one'] },
  { oldStart: 20, lines: ['+two'] },
];
const files = [{ path: 'a' }, { path: 'b' }];
const withoutSecond = toggleHunk(new Map(), 'a', [first, second], second);

test('the ticks of hunks add up to those of their file and of the patch', () => {
  expect([fileTick(withoutSecond, 'a'), overallTick(withoutSecond, files)]).toEqual(['mixed', 'mixed']);
  expect(fileTick(toggleHunk(withoutSecond, 'a', [first, second], first), 'a')).toBe(false);
  expect(fileTick(toggleHunk(withoutSecond, 'a', [first, second], second), 'a')).toBe(true);
  expect(overallTick(toggleFiles(withoutSecond, files), files)).toBe(true);
  expect(overallTick(toggleFiles(new Map(), files), files)).toBe(false);
});

test('when the agent goes on, a hunk stays unticked until it is rewritten', () => {
  const later = [first, { ...second, newStart: 27 }, { ...second, lines: ['+rewritten'] }];
  expect(later.map((hunk) => isHunkTicked(withoutSecond, 'a', hunk))).toEqual([true, false, true]);
});
