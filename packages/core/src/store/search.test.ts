import { readFileSync } from 'node:fs';
import { createHome } from '@zsw/test-kit';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { dataPaths } from '../system/paths.ts';
import { openStore } from './index.ts';
import { newRunFields } from './new-run.ts';

const home = createHome();
const { runs, search, database } = openStore(dataPaths(home.env), home.env);
afterAll(() => {
  database.close();
  home.remove();
});

function stored(text, fields?) {
  const id = runs.newId('agent');
  runs.create({ ...newRunFields(text), id, kind: 'agent', parentId: null, ...fields }, text);
  search.index(id, 'task', text);
  return id;
}
const idsFor = (text, filter?) => search.find(text, { limit: 1000, ...filter }).hits.map(({ run }) => run.id);

test('words are found in any case, half typed, in any order, and next to Chinese', () => {
  const id = stored('Fix the Café checkout：修复API登录问题 in src/cart-total.ts');
  for (const text of ['CHECKOUT', 'check', 'cafe\u0301', 'checkout fix', '登录', '复api登', 'cart-total.ts'])
    expect(idsFor(text)).toEqual([id]);
  for (const text of ['录登', 'checkout missing', '***']) expect(idsFor(text)).toEqual([]);
});

test('filters and the limit apply, newest first', () => {
  const ids = ['closed', 'error', 'closed'].map((status) => stored('needle', { status }));
  expect(idsFor('needle', { status: ['closed'] })).toEqual([ids[2], ids[0]]);
  expect(search.find('needle', { limit: 2 })).toMatchObject({ more: true, hits: { length: 2 } });
});

test('any text finds itself, and is never read as query syntax', async () => {
  const piece = fc.constantFrom(
    'AND',
    'NOT',
    'NEAR(',
    '"',
    '*',
    ':',
    '^',
    '-',
    "'",
    '\\',
    ' ',
    '\0',
    'é',
    'हिन्दी',
    'น้ำ',
    '日本語',
    '😀',
    'x1',
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const text = `word ${pieces.join('')}`;
      const id = stored(text);
      expect(idsFor(text)).toContain(id);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('after a purge the file has no word of a removed run, however large the index', async () => {
  const filler = (n) => Array.from({ length: 5000 }, (_, at) => `w${(n * 5000 + at).toString(36)}x${at}`).join(' ');
  const kept = Array.from({ length: 60 }, (_, n) => stored(`${filler(n)} okapi`));
  // The second time, the index is one merged segment.
  for (const id of ['quetzalcoatlus', 'zygorhiza'].map((word) => stored(word))) {
    const word = runs.get(id).taskPreview.slice(2);
    runs.remove(runs.get(id));
    await search.purge();
    database.emptyLog();
    const file = dataPaths(home.env).database;
    expect([file, `${file}-wal`].filter((each) => readFileSync(each).includes(word))).toEqual([]);
  }
  expect(idsFor('okapi')).toEqual(kept.toReversed());
});
