import { expect, test } from 'vitest';
import { diffRows } from './diff-rows.ts';

test('each side keeps its own line numbers', () => {
  const lines = [' same\r', '--- was a rule', '\\ No newline at end of file', '++1', '+two'];
  expect(diffRows([{ oldStart: 4, oldLines: 2, newStart: 9, newLines: 3, lines }])).toEqual([
    { type: 'hunk', text: '@@ −4,2 +9,3 @@' },
    { type: 'context', oldNumber: 4, newNumber: 9, text: 'same' },
    { type: 'removed', oldNumber: 5, newNumber: null, text: '-- was a rule' },
    { type: 'no-newline' },
    { type: 'added', oldNumber: null, newNumber: 10, text: '+1' },
    { type: 'added', oldNumber: null, newNumber: 11, text: 'two' },
  ]);
});
