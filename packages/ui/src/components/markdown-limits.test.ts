import { expect, test } from 'vitest';
import { isSafeToParse } from './markdown-limits.ts';

test('a long report is parsed', () => {
  expect(isSafeToParse('## Finding\n\n- **bold** and [a link](https://example.com)\n  - nested\n\n'.repeat(1000))).toBe(
    true,
  );
});

test.each([
  ['long', 'word '.repeat(30_000)],
  ['deeply nested', `${'> - '.repeat(100)}x`],
  ['thick with marks', '*a _b ['.repeat(2000)],
])('text that is too %s is not', (_, text) => {
  expect(isSafeToParse(text)).toBe(false);
});
