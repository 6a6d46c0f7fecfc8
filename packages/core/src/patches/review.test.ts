import { expect, test } from 'vitest';
import { numberedLines } from './test/listing.ts';
import { workshop } from './test/workshop.ts';

async function reviewOf({ patches, env, files }, id) {
  const changes = await files(id);
  const diff = (path) => patches.review.diff({ id, from: changes.from, to: changes.to, path }, env);
  return { diff, byPath: Object.fromEntries(changes.files.map((file) => [file.path, file])) };
}

test('renames, modes, images and awkward names are shown as they are', async () => {
  const shop = workshop({ 'old.txt': numberedLines(20), 'Case.txt': 'c\n', 'run.sh': 'r\n', 'logo.png': '\0a' });
  shop.sh('git config diff.external false; git config diff.context 0; git config color.ui always');
  const id =
    await shop.run(String.raw`mv old.txt new.txt; echo last >> new.txt; git mv Case.txt case.txt; chmod +x run.sh
    printf '\0b' > logo.png; printf '\0' > data.bin; mkdir 資料; printf 'é' > '資料/é "x".md'; echo dash > ./-d`);
  const { diff, byPath } = await reviewOf(shop, id);
  expect(byPath).toMatchObject({
    'new.txt': { status: 'renamed', oldPath: 'old.txt', added: 1, removed: 0 },
    'case.txt': { status: 'renamed', oldPath: 'Case.txt', added: 0 },
    'run.sh': { status: 'modified', oldMode: '100644', newMode: '100755' },
    'logo.png': { binary: true },
  });
  expect((await diff('new.txt')).hunks).toEqual([
    { oldStart: 18, oldLines: 3, newStart: 18, newLines: 4, lines: [' line 18', ' line 19', ' line 20', '+last'] },
  ]);
  expect((await diff('資料/é "x".md')).hunks[0].lines).toEqual(['+é', '\\ No newline at end of file']);
  expect((await diff('-d')).newText).toBe('dash\n');
  expect((await diff('run.sh')).hunks).toEqual([]);
  expect(await diff('data.bin')).toEqual({ kind: 'binary', oldSize: 0, newSize: 1 });
  expect(await diff('logo.png')).toEqual({
    kind: 'image',
    before: 'data:image/png;base64,AGE=',
    after: 'data:image/png;base64,AGI=',
  });
});

test('changes are seen while the agent works, and since the last look', async () => {
  const { start, open, sh, files, apply, read } = workshop();
  const id = await start();
  expect((await files(id)).files).toEqual([]);
  const directory = await open(id);
  sh('echo b > b.txt', directory);
  const first = await files(id);
  sh('echo c > c.txt; echo unseen >> b.txt', directory);
  expect(first.files.map(({ path }) => path)).toEqual(['b.txt']);
  expect((await files(id, first.to)).files).toMatchObject([{ path: 'b.txt', status: 'modified' }, { path: 'c.txt' }]);
  await apply(id, { version: first.to });
  expect(read('b.txt')).toBe('b\n');
});

test('what is too large to show is folded, and still applied in full', async () => {
  const shop = workshop();
  // Each is just past its limit: lines shown, bytes shown, and files from which the list is stored.
  const large = { 'package-lock.json': numberedLines(20_001), 'one-line.js': 'x'.repeat(1_100_000) };
  const many = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`many/${index}.txt`, `${index % 50}\n`]));
  const id = await shop.run({ ...large, ...many });
  const { diff, byPath } = await reviewOf(shop, id);
  expect(Object.keys(byPath)).toHaveLength(202);
  expect(['package-lock.json', 'one-line.js', 'many/1.txt'].map((path) => byPath[path].folded)).toEqual([
    'lockfile',
    'large',
    null,
  ]);
  await shop.apply(id);
  expect(shop.read('many/199.txt')).toBe('49\n');
  for (const [path, content] of Object.entries(large)) {
    expect((await diff(path)).kind).toBe('too-large');
    expect(shop.read(path) === content).toBe(true);
  }
});
