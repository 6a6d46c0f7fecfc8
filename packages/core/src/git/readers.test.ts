import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createHome } from '@zsw/test-kit';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { locateCheckout } from './checkout.ts';
import { diffStats, patchOf } from './diff-stats.ts';
import { MODES } from './entries.ts';
import { onDisk, toGitPath } from './paths.ts';
import { Repositories } from './repositories.ts';
import { snapshot } from './snapshot.ts';
import { statusOf } from './status.ts';

/** Pieces of git's own formats, and bytes that it quotes. Only Linux takes a name that is not UTF-8. */
const unit = fc.constantFrom(
  ...' \t\n\r"\'\\:-*?~#{',
  ...[':100644 100644 a b M', '1\t2\t', '-\t-\t', ' => ', '? ', 'H ', '  size: 1\n', 'R100', toGitPath('字\u2028à')],
  ...(process.platform === 'linux' ? ['\xe9', '\xa0', '\x85'] : []),
);
const names = fc.uniqueArray(fc.string({ unit, minLength: 1, maxLength: 4 }), { minLength: 40, maxLength: 40 });
const forManyNames = (check) => fc.assert(fc.asyncProperty(names, check), { seed: 9, numRuns: 3, endOnFailure: true });

async function repositoryForTest() {
  const home = createHome();
  onTestFinished(home.remove);
  const checkout = await locateCheckout(home.createRepo({ a: '' }), home.env);
  const repository = new Repositories(`${home.path}/repositories`, home.path).open(checkout.commonDir, home.env);
  const file = async (text) => ({ mode: MODES.file, id: await repository.writeBlob(Buffer.from(text)) });
  const empty = await repository.emptyTree();
  return { home, checkout, repository, file, treeOf: (entries) => repository.edit(empty, entries) };
}

test('changes, counts and renames are read whatever the names', async () => {
  const { repository, file, treeOf } = await repositoryForTest();
  const [old, longer, binary, moving] = await Promise.all(['a\n', 'b\nc\n', '\0', 'moves\n'].map(file));
  await forManyNames(async ([from, to, ...rest]) => {
    const [texts, binaries] = [rest.slice(0, 20), rest.slice(20)];
    const [before, after] = await Promise.all([
      treeOf([[from, moving], ...rest.map((path) => [path, old])]),
      treeOf([[to, moving], ...texts.map((path) => [path, longer]), ...binaries.map((path) => [path, binary])]),
    ]);
    const { files, bytes } = await patchOf(repository, before, after);
    expect(new Set(files)).toEqual(
      new Set([
        { path: to, oldPath: from, before: moving, after: moving, added: 0, removed: 0, binary: false },
        ...texts.map((path) => ({
          path,
          oldPath: null,
          before: old,
          after: longer,
          added: 2,
          removed: 1,
          binary: false,
        })),
        ...binaries.map((path) => ({
          path,
          oldPath: null,
          before: old,
          after: binary,
          added: 0,
          removed: 0,
          binary: true,
        })),
      ]),
    );
    expect(bytes.toString('latin1')).toMatch(/^diff --git /);
    expect(await diffStats(repository, before, after)).toEqual(files);
    expect((await repository.changes(before, after)).map(({ path }) => path)).toEqual([from, to, ...rest].sort());
  });
});

test('a merge names its conflicts, whatever the names', async () => {
  const { repository, file, treeOf } = await repositoryForTest();
  const [base, ours, theirs] = await Promise.all(['base\n', 'ours\n', 'theirs\n'].map(file));
  await forManyNames(async (paths) => {
    const [clean, edited, added] = [paths.slice(0, 10), paths.slice(10, 30), paths.slice(30)];
    const all = (some, entry, below = '') => some.map((path) => [path + below, entry]);
    const trees = await Promise.all([
      treeOf(all([...clean, ...edited], base)),
      treeOf(all(paths, ours)),
      treeOf([...all(clean, base), ...all(edited, theirs), ...all(added, theirs, '/in')]),
    ]);
    expect((await repository.merge(...trees)).conflicts.sort()).toEqual([...edited, ...added].sort());
  });
});

test('a status, and a snapshot of converted files, miss nothing whatever the names', async () => {
  const { home, checkout, repository, file, treeOf } = await repositoryForTest();
  const { root } = checkout;
  const [committed, edited] = await Promise.all(['a\r\n', 'edited\r\n'].map(file));
  home.git(root, 'config', 'core.autocrlf', 'true');
  await forManyNames(async (paths) => {
    const [untouched, changed] = [paths.slice(0, 10), paths.slice(10)];
    for (const name of readdirSync(root, 'latin1')) if (name !== '.git') rmSync(onDisk(root, name));
    for (const path of paths.slice(0, 25)) writeFileSync(onDisk(root, path), 'a\r\n');
    home.git(root, 'add', '--all');
    home.git(root, 'commit', '-qm', 'next');
    for (const path of changed) writeFileSync(onDisk(root, path), 'edited\r\n');
    expect((await statusOf(checkout, home.env)).paths.sort()).toEqual(changed.toSorted());
    expect((await snapshot(repository, checkout)).tree).toBe(
      await treeOf([...untouched.map((path) => [path, committed]), ...changed.map((path) => [path, edited])]),
    );
  });
});
