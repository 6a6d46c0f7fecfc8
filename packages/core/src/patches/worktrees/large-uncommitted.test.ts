import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { workshop } from '../test/workshop.ts';

const lines = (word) => `${word.repeat(200)}\r\n`.repeat(15_000);

test('a large untracked file is read once, and each worktree still has the bytes that it had at its start', async () => {
  const { repo, sh, start, open, run, turn, files, home } = workshop({
    '.gitattributes': '*.csv text\n*.bin filter=counted\n',
  });
  const readings = join(home.path, 'readings');
  sh(`git config filter.counted.clean 'echo "$PWD" >> ${readings}; cat'; mkdir data; touch ${readings}`);
  const write = (word) => {
    for (const name of ['a.csv', 'b.bin']) writeFileSync(join(repo, 'data', name), lines(word));
    sh('touch -t 202001010000 data/*');
  };
  const sums = (cwd) => sh('cksum data/*', cwd);
  // A file that has only just been written is not remembered.
  const now = Date.now;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + 5000);
  onTestFinished(() => clock.mockRestore());

  write('one');
  const asFirst = sums(repo);
  const [first, second] = [await start(), await start()];
  expect(sh(`grep -cx ${repo} ${readings}`)).toBe('1\n');
  const directory = await open(second);
  expect([sums(directory), statSync(join(directory, 'data/b.bin')).mtime.getFullYear()]).toEqual([asFirst, 2020]);

  // With the same size and time.
  write('two');
  const third = await start();
  expect([sums(await open(first)), sums(await open(third))]).toEqual([asFirst, sums(repo)]);
  await turn(first, 'echo x > new.txt');
  const edited = await run('echo more >> data/b.bin');
  const changed = async (id) => (await files(id)).files.map(({ path }) => path);
  expect([await changed(first), await changed(edited)]).toEqual([['new.txt'], ['data/b.bin']]);
});
