import { existsSync, lstatSync, readFileSync, readlinkSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { listing } from '../test/listing.ts';
import { workshop } from '../test/workshop.ts';

const many = (folder, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}/${index}.js`, `${index}`]));

const pathsOf = async (files, id) => (await files(id)).files.map(({ path }) => path);

test('whatever the user and the last run did, a worktree starts with the ignored files of the checkout', async () => {
  const { home, repo, run, sh } = workshop({ '.gitignore': 'node_modules\n*.log\n', 'a/kept.txt': '' });
  writeFiles(repo, { ...many('node_modules/big', 60), 'node_modules/x/f': 'one', 'a/f.log': 'one', 'b/f.log': 'one' });
  home.write({ 'outside/f': 'safe' });
  const place = fc.constantFrom(
    'node_modules',
    'node_modules/x',
    'node_modules/x/f',
    'node_modules/big',
    'a/f.log',
    'b/f.log',
  );
  const change = fc.constantFrom(
    'rm -rf §',
    'rm -rf §; echo file > §',
    'rm -rf §; mkdir §; echo new > §/f',
    `rm -rf §; ln -s ${home.path}/outside §`,
    'test -f § && chmod 755 §',
    // The size and the time stay the same.
    'test -f § && cp -p § ../old && tr a-z b-za < ../old > § && touch -r ../old §',
  );
  const steps = fc
    .array(fc.tuple(change, place), { maxLength: 3 })
    .map((list) =>
      list
        .map(
          ([command, path]) => `test -L node_modules -o -L node_modules/x || (${command.replaceAll('§', path)}) || :`,
        )
        .join('\n'),
    );

  await fc.assert(
    fc.asyncProperty(steps, steps, async (byUser, byAgent) => {
      sh(byUser);
      const before = listing(repo);
      await run((directory) => {
        expect(listing(directory)).toEqual(before);
        sh(byAgent, directory);
      });
      expect([listing(repo), listing(join(home.path, 'outside'))]).toEqual([before, { f: 'file safe' }]);
    }),
    { seed: 15, numRuns: 25, endOnFailure: true },
  );
});

test('a reused worktree copies only what has changed, and `keep` holds what the last run left', async () => {
  const { repo, run } = workshop({ '.gitignore': 'node_modules\n', '.zsw/config.json': { keep: ['.cache'] } });
  writeFiles(repo, { 'node_modules/same': '', 'node_modules/.cache/a': 'user' });
  const changedAt = (directory) => lstatSync(join(directory, 'node_modules/same')).ctimeMs;
  let first;
  await run((directory) => {
    first = changedAt(directory);
    writeFiles(directory, {
      'node_modules/.cache/a': 'agent',
      'node_modules/new/.cache/b': 'b',
      'node_modules/new/c': '',
    });
  });
  await run((directory) => {
    expect(changedAt(directory)).toBe(first);
    expect(listing(join(directory, 'node_modules'))).toEqual({
      same: 'file ',
      '.cache/a': 'file agent',
      'new/.cache/b': 'file b',
    });
  });
});

test('other checkouts, settings, keys and bulk stay behind, unless .worktreeinclude names them', async () => {
  const ignored = ['.claude', '__pycache__', 'trees', 'pipe', 'data', 'deps', 'target', 'key.json', 'notes'];
  const { env, repo, run, sh, store } = workshop({ '.gitignore': ignored.join('\n') });
  env.GOOGLE_APPLICATION_CREDENTIALS = join(repo, 'key.json');
  const files = ['.claude/settings.local.json', '.claude/other', '__pycache__/a.pyc', 'key.json', 'notes/a', 'notes/b'];
  writeFiles(
    repo,
    Object.fromEntries(
      [...files, 'data/huge', 'data/small', 'target/debug/incremental/a', 'target/debug/a'].map((path) => [path, '']),
    ),
  );
  truncateSync(join(repo, 'data/huge'), 2 * 1024 ** 3);
  sh('git worktree add -q --detach trees/one; git init -q trees/two; git init -q deps/cloned; mkfifo pipe');
  const found = (directory) =>
    sh(`find ${ignored.join(' ')} ! -path '*/.git/*' \\( ! -type d -o -name .git \\) 2>&- | LC_ALL=C sort`, directory)
      .trim()
      .split('\n');
  const notices = (id) => store.logs.page(id).items.map(({ text }) => text);

  const plain = await run((directory) =>
    expect(found(directory)).toEqual(['deps/cloned/.git', 'notes/a', 'notes/b', 'target/debug/a']),
  );
  expect(notices(plain)).toEqual([expect.stringMatching(/^The worktree lacks data: .* 1 GB or 50,000 files/)]);

  writeFiles(repo, {
    '.worktreeinclude': '!data\ndata/small\nsettings.local.json\nnotes\n!notes/b\nkey.json\n!/deps\n',
  });
  const chosen = await run((directory) =>
    expect(found(directory)).toEqual(['.claude/settings.local.json', 'data/small', 'notes/a', 'target/debug/a']),
  );
  expect(notices(chosen)).toEqual([expect.stringContaining('"key.json"')]);
});

test('nothing comes along from a repository that is the home folder', async () => {
  const { home, run, sh } = workshop();
  home.write({ '.gitignore': '*\n', 'Documents/letter': '' });
  sh('git init -q; git add -f .gitignore; git commit -qm dotfiles', home.path);
  await run((directory) => expect(Object.keys(listing(directory))).toEqual(['.gitignore']), home.path);
});

test("nothing that came along enters the patch, and the agent's own files beside it do", async () => {
  const { files, repo, run, sh, start, turn } = workshop({ '.gitignore': 'dist\n.env\n*.log\n' });
  writeFiles(repo, { 'dist/a': '', '.env': 'secret', 'logs/a.log': '', 'dist/[x] *': '' });
  sh(`printf x > "$(printf 'caf\\351').log" || :`);
  expect(await pathsOf(files, await run(': > .gitignore; echo more >> .env; touch logs/README'))).toEqual([
    '.gitignore',
    'logs/README',
  ]);

  const id = await turn(await start(), 'echo own > dist/own; git add -f .');
  await turn(id, 'test "$(cat dist/own .env)" = "own\nsecret"');
  expect(await pathsOf(files, id)).toEqual(['dist/own']);
});

test('files and links that name the checkout name the worktree, also on its reuse', async () => {
  const { home, repo, run, sh } = workshop({ '.gitignore': 'build\nnode_modules\n' });
  sh(`ln -s ${repo} ../alias; mkdir node_modules; ln -s ${repo}/src node_modules/absolute
    ln -s ../src node_modules/relative; ln -s ../../sibling node_modules/outward`);
  const binary = `\0${repo}`;
  writeFiles(repo, {
    'build/Makefile': `SOURCE = ${home.path}/alias/src\r\n`,
    'build/a.o': binary,
    'node_modules/.bin/tool': `NODE_PATH="${repo}/node_modules:/usr"`,
  });
  sh('chmod +x node_modules/.bin/tool');

  for (const _ of [1, 2]) {
    await run((directory) => {
      const links = ['absolute', 'relative', 'outward'].map((name) =>
        readlinkSync(join(directory, 'node_modules', name)),
      );
      expect(links).toEqual([`${directory}/src`, '../src', `${home.path}/sibling`]);
      expect(
        ['build/Makefile', 'build/a.o', 'node_modules/.bin/tool'].map((path) =>
          readFileSync(join(directory, path), 'utf8'),
        ),
      ).toEqual([`SOURCE = ${directory}/src\r\n`, binary, `NODE_PATH="${directory}/node_modules:/usr"`]);
      sh('test -x node_modules/.bin/tool', directory);
    });
  }
});

test('every source is newer than the build output, even output from the future, and git sees no change', async () => {
  const { repo, run, sh } = workshop({ '.gitignore': 'out\n', in: 'ours', Makefile: 'out: in\n\tcp in out\n' });
  await run('touch -t 202001010000 in; git status');
  writeFiles(repo, { out: 'theirs' });
  const tomorrow = Date.now() / 1000 + 86_400;
  utimesSync(join(repo, 'out'), tomorrow, tomorrow);
  await run((directory) => expect(sh('git diff-files --name-only; make -s; cat out', directory)).toBe('ours'));
});

test('a lock file asks for an install only where it differs from the checkout', async () => {
  const Makefile = 'node_modules/stamp: package-lock.json\n\t@echo install\n';
  const { run, sh, start, turn } = workshop({ '.gitignore': 'node_modules\n', 'package-lock.json': '{}', Makefile });
  sh('mkdir node_modules; touch -t 202001010000 package-lock.json; touch -t 202101010000 node_modules/stamp');
  const changes = new Set();
  for (const _ of [1, 2]) {
    await run((directory) => {
      expect(sh('make -s', directory)).toBe('');
      changes.add(lstatSync(join(directory, 'package-lock.json')).ctimeMs);
    });
  }
  expect(changes.size, 'a reuse leaves the file alone').toBe(1);
  const id = await turn(await start(), 'echo >> package-lock.json');
  await turn(id, (directory) => expect(sh('make -s', directory)).toBe('install\n'));
});

test("a submodule's ignored files come along", async () => {
  const { files, home, repo, run, sh } = workshop();
  const library = home.createRepo({ '.gitignore': 'build\n' }, 'library');
  sh(`git -c protocol.file.allow=always submodule add -q ${library} lib; git commit -qm lib`);
  writeFiles(repo, { 'lib/build/a': '' });
  const id = await run((directory) => {
    expect(existsSync(join(directory, 'lib/build/a'))).toBe(true);
    writeFiles(directory, { new: '' });
  });
  expect(await pathsOf(files, id)).toEqual(['new']);
});
