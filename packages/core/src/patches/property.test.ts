import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { listing } from './test/listing.ts';
import { workshop } from './test/workshop.ts';

/** Few names, so that two trees often have a file and a folder at one path. */
const path = fc
  .array(fc.constantFrom('a', 'b.txt', 'é 字', '-"x'), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join('/'));
const content = fc.array(fc.constantFrom('x', 'line', ' ', '\n', '\r\n', '\r', '\0', '\xe9', '\xef\xbb\xbf'), {
  maxLength: 12,
});
const entry = fc.record({ kind: fc.constantFrom('file', 'file', 'program', 'link'), content });
const tree = fc.dictionary(path, entry, { maxKeys: 6 });

function replaceFiles(root, files) {
  for (const name of readdirSync(root)) if (name !== '.git') rmSync(join(root, name), { recursive: true });
  const paths = Object.keys(files);
  for (const name of paths.filter((name) => !paths.some((other) => other.startsWith(`${name}/`)))) {
    const { kind, content } = files[name];
    const file = join(root, name);
    mkdirSync(dirname(file), { recursive: true });
    if (kind === 'link') symlinkSync(`target-${content.length}`, file);
    else writeFileSync(file, content.join(''), 'latin1');
    if (kind === 'program') chmodSync(file, 0o755);
  }
}

test('capture, apply and undo are exact over random trees and dirty states', async () => {
  const { sh, repo, run, apply, undo, read, files } = workshop();
  const autocrlf = fc.constantFrom('false', 'true', 'input');
  await fc.assert(
    fc.asyncProperty(autocrlf, tree, tree, tree, tree, async (setting, committed, staged, unstaged, edits) => {
      replaceFiles(repo, committed);
      sh(`git config core.autocrlf ${setting}; git add -A; git commit -qm next --allow-empty`);
      replaceFiles(repo, { ...committed, ...staged });
      sh('git add -A');
      replaceFiles(repo, { ...staged, ...unstaged });
      const [original, index] = [listing(repo), read('.git/index')];

      let made;
      const id = await run((directory) => {
        expect(listing(directory)).toEqual(original);
        replaceFiles(directory, { ...unstaged, ...edits, always: { kind: 'file', content: [] } });
        made = listing(directory);
      });
      writeFileSync(join(repo, 'later'), 'the user goes on\r\n');
      const later = { later: 'file the user goes on\r\n' };
      const names = (await files(id)).files.map(({ path }) => path);
      expect(await apply(id, { paths: ['.', ...names] })).toEqual({ applied: [id], rejected: [] });
      expect(listing(repo)).toEqual({ ...made, ...later });
      await undo(id);
      expect([listing(repo), read('.git/index')]).toEqual([{ ...original, ...later }, index]);
    }),
    { seed: 5, numRuns: 20, endOnFailure: true },
  );
});

test('a worktree that passes straight to the next run holds nothing of the last', async () => {
  const { sh, repo, start, turn } = workshop();
  const ending = fc.constantFrom('true', 'true', 'git add -A', 'git add -A; git commit -qm x --allow-empty');
  await fc.assert(
    fc.asyncProperty(tree, tree, ending, async (committed, edits, command) => {
      replaceFiles(repo, { ...committed, '.gitignore': { kind: 'file', content: ['b.txt'] } });
      sh('git add -A; git commit -qm next --allow-empty; git clean -fdxq');
      const [first, second] = [await start(), await start()];
      await turn(first, (directory) => {
        replaceFiles(directory, edits);
        sh(`mkdir empty; ${command}`, directory);
      });
      await turn(second, (directory) => {
        expect(listing(directory)).toEqual(listing(repo));
        expect(sh('git diff-index HEAD; git clean -ndx', directory)).toBe('');
      });
    }),
    { seed: 5, numRuns: 12, endOnFailure: true },
  );
});

test('any hunks, and then the rest, add up to the whole file', async () => {
  const { repo, run, apply, files, read, patches, env } = workshop();
  const edit = fc.constantFrom('keep', 'keep', 'keep', 'keep', 'keep', 'keep', 'keep', 'keep', 'drop', 'add', 'change');
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 60, maxLength: 60 }), fc.nat(), async (edits, choice) => {
      const lines = edits.map((_, index) => `caf\xe9 ${index}\r\n`);
      const made = (line, index) => ({ keep: line, drop: '', add: `new\n${line}`, change: `${index}\n` })[edits[index]];
      const whole = `${lines.map(made).join('')}no newline`;
      writeFileSync(join(repo, 'a.txt'), lines.join(''), 'latin1');
      const id = await run({ 'a.txt': Buffer.from(whole, 'latin1') });
      const { from, to } = await files(id);
      const { hunks } = await patches.review.diff({ id, from, to, path: 'a.txt' }, env);
      const chosen = choice % hunks.length;
      const take = (indexes) => apply(id, { version: to, hunks: [{ path: 'a.txt', indexes }] });

      await take([chosen]);
      expect(read('a.txt').split(/(?<=\n)/)).toHaveLength(
        lines.length + hunks[chosen].newLines - hunks[chosen].oldLines,
      );
      await take([...hunks.keys()].filter((index) => index !== chosen));
      expect(read('a.txt')).toBe(whole);
    }),
    { seed: 5, numRuns: 6, endOnFailure: true },
  );
});
