import { expect, test } from 'vitest';
import { diffRows, sideBySide } from './diff-rows.ts';

const hunk = (oldStart, newStart, ...lines) => ({ oldStart, newStart, lines });
const rowsOf = (hunks, text = null, revealed = []) => diffRows(hunks, text, new Set(revealed));
const brief = (row) => (row.type === 'divider' ? `${row.hidden} hidden` : `${row.oldNumber} ${row.number} ${row.text}`);

test('each side keeps its own line numbers', () => {
  const rows = rowsOf([hunk(4, 9, ' same', '--- was a rule', '\\ No newline at end of file', '++1', '+two')]);
  expect(rows.slice(1)).toMatchObject([
    { type: 'context', oldNumber: 4, number: 9, text: 'same' },
    { type: 'removed', number: 5, text: '-- was a rule', lacksNewline: true },
    { type: 'added', number: 10, text: '+1' },
    { type: 'added', number: 11, text: 'two' },
  ]);
});

test('the unchanged lines before, between and after hunks can be revealed', () => {
  const hunks = [hunk(2, 2, ' b', '+new'), hunk(5, 6, '-gone', ' e')];
  const text = 'a\nb\nnew\nc\nd\ne\nf\n';
  const dividers = rowsOf(hunks, text).filter(({ type }) => type === 'divider');
  expect(dividers.map(brief)).toEqual(['1 hidden', '2 hidden', '1 hidden']);
  const unchanged = rowsOf(hunks, text, [0, 1, 2]).filter(({ type }) => type === 'context');
  expect(unchanged.map(brief)).toEqual(['1 1 a', '2 2 b', '3 4 c', '4 5 d', '6 6 e', '7 7 f']);
});

test.each([
  ['every line ends in CRLF', ['-a\r', '+b\r', ' c', '\\ No newline at end of file'], ['a', 'b', 'c']],
  ['only the line ending changed', ['-a\r', '+a'], ['a␍', 'a']],
  ['a mark reverses the text', ['+a\u202eb'], ['a\\u{202e}b']],
])('what cannot be seen is spelled out only where it matters: %s', (_case, lines, texts) => {
  expect(rowsOf([hunk(1, 1, ...lines)]).flatMap(({ text }) => text ?? [])).toEqual(texts);
});

test('side by side, a replacement is level with what it replaces', () => {
  const pairs = sideBySide(rowsOf([hunk(1, 1, '-a', '-b', '+A', ' c', '-d', '+D', '+E')])).slice(1);
  expect(pairs.map(({ left, right }) => `${left?.text ?? ''}|${right?.text ?? ''}`)).toEqual([
    'a|A',
    'b|',
    'c|c',
    'd|D',
    '|E',
  ]);
});
