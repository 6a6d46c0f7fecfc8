import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { reduceTranscript, withEarlierPage } from './transcript-pages.ts';

const item = (seq, text = '') => ({ seq, type: 'text', text });

test('a token replaces only its own item', () => {
  const before = reduceTranscript(undefined, { snapshot: { items: [item(1, 'One'), item(2, 'Tw')], earlier: null } });
  const after = reduceTranscript(before, { changes: [{ append: 2, text: 'o' }] });
  expect(after.items[0]).toBe(before.items[0]);
  expect([before.items[1].text, after.items[1].text]).toEqual(['Tw', 'Two']);
});

test('an earlier page goes in order, and does not bring back an older form of an item', () => {
  const page = withEarlierPage(
    { items: [item(2, 'new'), item(4)], earlier: 90 },
    { items: [item(1), item(3), item(2, 'old')], earlier: 10 },
  );
  expect(page).toEqual({ items: [item(1), item(2, 'new'), item(3), item(4)], earlier: 10 });
});

test('any batches of changes give the items that a table by number would hold', async () => {
  const seq = fc.nat(6);
  const change = fc.oneof(
    fc.tuple(seq, fc.string()).map(([at, text]) => ({ put: item(at, text) })),
    fc.record({ append: seq, text: fc.string() }),
  );
  const property = fc.property(fc.array(fc.array(change), { minLength: 1 }), (batches) => {
    const table = {};
    for (const { put, append, text } of batches.flat()) {
      if (put) table[put.seq] = { ...put };
      else if (table[append]) table[append].text += text;
    }
    const page = batches.reduce((known, changes) => reduceTranscript(known, { changes }), undefined);
    expect(page.items).toEqual(Object.values(table));
  });
  await fc.assert(property, { seed: 1 });
});
