import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listing } from '../test/listing.ts';
import { workshop } from '../test/workshop.ts';

test('what is added in any folder is captured, and is gone for the next run', async () => {
  const { run, files, repo, sh } = workshop({
    '.gitignore': '*.log\nnode_modules/\n',
    '.zsw/config.json': { keep: ['node_modules'] },
    'a/b/c/one.txt': '1\n',
    'd/e/two.txt': '2\n',
    'f/e/two.txt': '2\n',
    'f/e/three.txt': '3\n',
    '字 */four.txt': '4\n',
  });
  await run('mkdir node_modules a/node_modules; touch node_modules/kept a/node_modules/kept');
  const kept = { 'node_modules/kept': 'file ', 'a/node_modules/kept': 'file ' };
  const changes = {
    'touch a/b/c/new a/b/old.log top.log; mkdir d/e/empty': ['a/b/c/new'],
    'mkdir -p a/x/y; touch a/x/y/z "字 */é" :top': [':top', 'a/x/y/z', '字 */é'],
    'rm -r d; cp -r f/e d': ['d/three.txt', 'd/two.txt'],
    'mv d old; mv f d; mv old f': ['d/e/three.txt'],
    'rm a/b/c/one.txt; mkdir a/b/c/one.txt; echo x > a/b/c/one.txt/in': ['a/b/c/one.txt', 'a/b/c/one.txt/in'],
    'rm -r a/b; ln -s ../d a/b': ['a/b', 'a/b/c/one.txt'],
  };
  for (const [command, paths] of Object.entries(changes)) {
    const id = await run((directory) => {
      expect(listing(directory)).toEqual({ ...listing(repo), ...kept });
      expect(readdirSync(join(directory, 'd/e'))).toEqual(['two.txt']);
      sh(command, directory);
    });
    expect((await files(id)).files.map(({ path }) => path).sort()).toEqual(paths);
  }
  await run((directory) => expect(listing(directory)).toEqual({ ...listing(repo), ...kept }));
});

test('what is added in a kept folder is captured unless git ignores it, and is gone for the next run', async () => {
  const { run, files, repo } = workshop({
    '.gitignore': '*.o\n',
    '.zsw/config.json': { keep: ['build'] },
    'a/b/one.txt': '1\n',
  });
  await run('mkdir -p a/build/in; touch a/build/in/kept.o; chmod 444 a/build/in/kept.o');
  await run('true');
  const id = await run('echo work > a/build/in/new.c');
  expect((await files(id)).files.map(({ path }) => path)).toEqual(['a/build/in/new.c']);
  await run((directory) => expect(listing(directory)).toEqual({ ...listing(repo), 'a/build/in/kept.o': 'file ' }));
});

test('permissions and pipes, which git neither sees nor resets, do not reach the next run', async () => {
  const { run, sh } = workshop({ 'a/one.txt': '1\n', 'b/two.txt': '2\n', 'c/three.txt': '3\n' });
  const details = (directory) => sh('ls -lR | cut -c 1-10 | grep -v total', directory);
  // Git compares times in whole seconds, so within a test it needs an older one to see a file as touched.
  const leftovers = 'touch -t 202001010000 a/one.txt; chmod 400 a/one.txt; chmod 700 b; mkfifo top c/pipe';
  for (const command of [leftovers, `${leftovers}; git status`]) {
    let fresh;
    await run((directory) => {
      fresh = details(directory);
      sh(command, directory);
    });
    await run((directory) => expect(details(directory)).toBe(fresh));
  }
});

test('permissions and hard links from within the second of the checkout do not reach the next run', async () => {
  const { run, sh } = workshop({ 'top.txt': '0\n', 'a/one.txt': '1\n', 'b/two.txt': '2\n' });
  const details = (directory) => sh("find . -name '*.txt' \\( -links +1 -o -perm 400 \\)", directory);
  for (let round = 0; round < 4; round++) {
    await run((directory) => {
      expect(details(directory)).toBe('');
      sh('chmod 400 top.txt a/one.txt; ln -f b/two.txt ../link', directory);
    });
  }
});

test('an edit that keeps the size and an old time is captured, and does not reach the next run', async () => {
  const { run, apply, read } = workshop({ 'a.txt': 'old\n', 'é b.txt': 'old\n' });
  const backdate = 'touch -t 202001010000 *.txt';
  const id = await run(`${backdate}; git status; sleep 0.02; echo new > 'é b.txt'; ${backdate}`);
  await run('grep -q old é*');
  await apply(id);
  expect([read('a.txt'), read('é b.txt')]).toEqual(['old\n', 'new\n']);
});
