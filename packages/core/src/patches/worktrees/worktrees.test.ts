import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import { expect, test } from 'vitest';
import { listing } from '../test/listing.ts';
import { workshop } from '../test/workshop.ts';

test('a run starts from uncommitted work, and its patch holds only its own', async () => {
  const { sh, run, store } = workshop();
  sh('echo staged > s.txt; git add s.txt; echo four >> a.txt; echo loose > u.txt');
  const before = sh('git status --porcelain');
  const id = await run('test -z "$(git status --porcelain)"; cat s.txt u.txt a.txt > all.txt');
  expect(store.runs.get(id).patch).toMatchObject({ files: 1, added: 6, removed: 0, state: 'pending' });
  expect(sh('git status --porcelain')).toBe(before);
  expect(store.search.find('loose', { limit: 5 }).hits[0].run.id).toBe(id);
});

test('a later turn finds the commits and edits of an earlier one, at the same path', async () => {
  const { run, turn, sh, store, repo } = workshop();
  const id = await run(
    'pwd > where; git add .; git commit -qm mine; git switch -qc one; git branch -m two; echo x > b.txt',
  );
  await run('echo other > c.txt');
  await turn(id, (directory) => {
    expect(sh('cat where; git log -1 --format=%s; git status --porcelain', directory)).toBe(
      `${directory}\nmine\n A b.txt\n`,
    );
  });
  expect(existsSync(join(repo, 'b.txt'))).toBe(false);
  sh(`git apply ${store.runs.get(id).patch.file}`);
  expect(readFileSync(join(repo, 'b.txt'), 'utf8')).toBe('x\n');
});

test('thirty runs at once get thirty worktrees and no branch, and no hook runs', async () => {
  const { sh, start, open, home } = workshop();
  for (const hook of ['post-checkout', 'reference-transaction', 'post-index-change', 'monitor']) {
    sh(`printf '#!/bin/sh\\ntouch ${home.path}/ran' > .git/hooks/${hook}; chmod +x .git/hooks/${hook}`);
  }
  sh('git config core.fsmonitor "$PWD/.git/hooks/monitor"');
  const directories = await Promise.all(Array.from({ length: 30 }, async () => open(await start())));
  expect(new Set(directories.filter((directory) => existsSync(join(directory, 'a.txt')))).size).toBe(30);
  expect(existsSync(join(home.path, 'ran'))).toBe(false);
  expect(sh('git branch --format="%(refname:short)"')).toBe('main\n');
});

test('a reused worktree carries nothing over but what `keep` names', async () => {
  const files = {
    'a.txt': 'a\n',
    'src/b.txt': 'b\n',
    '.gitignore': 'node_modules/\n*.log\n',
    '.zsw/config.json': { keep: ['node_modules', 'loose'] },
  };
  const { clean, run, sh, repo, store } = workshop(files);
  await run(`mkdir node_modules loose; touch node_modules/kept loose/file old.log; echo x > a.txt; git commit -qam x
    git init -q src; git bisect start; touch "$(git rev-parse --git-dir)/index.lock"`);
  await run((directory) => {
    expect(listing(directory)).toEqual({ ...listing(repo), 'node_modules/kept': 'file ' });
    expect(readdirSync(join(directory, 'src'))).toEqual(['b.txt']);
    expect(sh('git status; git reflog', directory)).not.toMatch(/bisect|commit: x/);
    sh('git update-index --skip-worktree a.txt; echo hidden > a.txt', directory);
  });
  await run('grep -qx a a.txt');
  expect(await clean()).toBe(1);
  expect(readdirSync(store.paths.worktrees)).toEqual([]);
  expect(sh('git worktree list').trim().split('\n')).toHaveLength(1);
});

test('the settings bound the spare worktrees', async () => {
  const { clean, start, open, worktrees, env, store } = workshop();
  store.settings.update({ worktrees: { maxSpare: 1 } });
  const ids = [await start(), await start(), await start()];
  await Promise.all(ids.map(open));
  for (const id of ids) await worktrees.release(id, env);
  expect(await clean()).toBe(1);
});

test('a patch outlives its worktree, its branch and garbage collection, until its run is forgotten', async () => {
  const { clean, sh, run, apply, undo, read, worktrees, env, store, stored } = workshop();
  sh('echo dirty > dirty.txt');
  const id = await run('echo committed > b.txt; git add .; git commit -qm unmerged; echo loose > c.txt');
  await clean();
  sh('git reflog expire --expire=now --all; git gc -q --prune=now');
  expect(stored(`log --format=%s refs/zsw/${id}/result`)).toContain('unmerged');
  await apply(id);
  expect([read('b.txt'), read('c.txt')]).toEqual(['committed\n', 'loose\n']);
  await undo(id);
  await worktrees.forget(id, env);
  expect(readdirSync(store.paths.repositories)).toEqual([]);
});

test('a worktree that cannot be captured is kept, and one that was removed is made again', async () => {
  const { sh, start, open, worktrees, env, store } = workshop();
  const id = await start();
  const directory = await open(id);
  sh('echo work > b.txt', directory);
  mkdirSync(store.paths.patchFile(id));
  await expect(worktrees.release(id, env)).rejects.toThrow();
  expect(existsSync(join(directory, 'b.txt'))).toBe(true);

  rmSync(store.paths.patchFile(id), { recursive: true });
  await worktrees.capture(id, env);
  rmSync(directory, { recursive: true });
  await worktrees.capture(id, env);
  expect(readFileSync(join(await open(id), 'b.txt'), 'utf8')).toBe('work\n');
});

test('a link that stands in for an ignored folder stays out of the patch, and its target survives', async () => {
  const { clean, home, run, files } = workshop({ '.gitignore': 'node_modules/\n' });
  home.write({ 'shared/marker': 'here' });
  const id = await run(`ln -s ${home.path}/shared node_modules; ln -s /etc/hosts wanted`);
  expect((await files(id)).files.map(({ path }) => path)).toEqual(['wanted']);
  await clean();
  expect(existsSync(join(home.path, 'shared/marker'))).toBe(true);
});

test('included files are there from the start and never in the patch, and an unmatched pattern warns', async () => {
  const include = '\ufeff.env\r\n\r\n# Keys\r\n鍵/\r\nmissing.pem\r\n!other\r\n';
  const { repo, run, files, store } = workshop({ '.gitignore': '.env\n鍵/\nother\n', '.worktreeinclude': include });
  writeFiles(repo, { '.env': '1', 'api/.env': '2', '鍵/é': '3', other: '4' });
  const id = await run('test "$(cat .env api/.env 鍵/é)" = 123; test ! -e other; : > .gitignore');
  expect((await files(id)).files.map(({ path }) => path)).toEqual(['.gitignore']);
  expect(store.logs.page(id).items.map(({ text }) => text)).toEqual([
    '"missing.pem" in .worktreeinclude matches no ignored file.',
  ]);
});

test('submodules are there at the start, and edits in one keep the worktree', async () => {
  const { clean, home, sh, run, start, turn, apply, read, worktrees, store } = workshop();
  const library = home.createRepo({ 'lib.txt': 'lib\n' }, 'library');
  sh(`git -c protocol.file.allow=always submodule add -q ${library} vendor/lib; git commit -qm lib`);
  await apply(await run('cp vendor/lib/lib.txt copy.txt'));
  await clean();
  expect([read('copy.txt'), readdirSync(store.paths.worktrees)]).toEqual(['lib\n', []]);

  const id = await start();
  const refusal = { code: 'unsupported_checkout', message: expect.stringContaining('vendor/lib') };
  await expect(turn(id, 'echo edit >> vendor/lib/lib.txt')).rejects.toMatchObject(refusal);
  await expect(apply(id)).rejects.toMatchObject(refusal);
  await clean();
  expect(listing(worktrees.find(id).root)['vendor/lib/lib.txt']).toBe('file lib\nedit\n');
});

test.for(['', 'git -C app add .; git -C app commit -qm app'])(
  'a repository that the agent made is not lost: %s',
  async (commit) => {
    const { start, turn, worktrees, files } = workshop();
    const id = await start();
    await expect(turn(id, `echo b > b.txt; git init -q app; echo work > app/main; ${commit}`)).rejects.toThrow(
      'in app',
    );
    expect(listing(worktrees.find(id).root)['app/main']).toBe('file work\n');
    expect((await files(id)).files.map(({ path }) => path)).toEqual(['b.txt']);
  },
);

test('a required filter that is missing is named, and no worktree remains', async () => {
  const { clean, sh, start, open, store } = workshop({ '.gitattributes': '*.bin filter=large\n', 'a.bin': 'a' });
  sh(
    'git config filter.large.clean cat; git config filter.large.smudge no-such-filter; git config filter.large.required true',
  );
  await expect(open(await start())).rejects.toThrow('no-such-filter');
  await clean();
  expect([readdirSync(store.paths.worktrees), readdirSync(store.paths.workspaces)]).toEqual([[], []]);
});

test('a start outside a repository, or in an ignored folder, is refused', async () => {
  const { start, home, repo } = workshop({ '.gitignore': 'tmp/\n' });
  mkdirSync(join(repo, 'tmp'));
  await expect(start(home.path)).rejects.toMatchObject({ code: 'not_a_repository' });
  await expect(start(join(repo, 'tmp'))).rejects.toMatchObject({ code: 'unsupported_checkout' });
});

test('files written into a submodule that was never checked out keep the worktree, and the rest can be applied', async () => {
  const { sh, start, turn, apply, read } = workshop();
  sh('mkdir lib; git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),lib"; git commit -qm lib');
  const id = await start();
  await expect(turn(id, 'echo work | tee lib/inside.txt b.txt')).rejects.toThrow('in lib');
  await apply(id, { paths: ['.'] });
  expect(read('b.txt')).toBe('work\n');
});

test('a new repository in the place of a tracked file keeps the worktree', async () => {
  const { run } = workshop();
  await expect(run('rm a.txt; git init -q a.txt; echo work > a.txt/inside.txt')).rejects.toThrow('in a.txt');
});

test('an ignored .gitattributes converts neither the patch nor the files of the next run', async () => {
  const { run, start, open, apply, read, sh } = workshop({ '.gitignore': '.gitattributes\n', 'sub/a.txt': 'a\n' });
  const id = await run({ 'sub/.gitattributes': '* text eol=crlf\n', 'sub/a.txt': 'b\r\n' });
  expect(sh('cat sub/a.txt', await open(await start()))).toBe('a\n');
  await apply(id);
  expect(read('sub/a.txt')).toBe('b\r\n');
});

test('a file that is deleted under assume-unchanged is deleted in the patch', async () => {
  const { run, files } = workshop();
  const id = await run('git update-index --assume-unchanged a.txt; rm a.txt');
  expect((await files(id)).files).toMatchObject([{ path: 'a.txt', status: 'deleted' }]);
});

test("a spare worktree cannot be made to write the user's index", async () => {
  const { sh, run, read, repo } = workshop();
  sh('echo staged > s.txt; git add s.txt');
  const index = read('.git/index');
  await run(`ln -sf ${repo}/.git/index "$(git rev-parse --git-dir)/index"`);
  await run('true');
  expect(read('.git/index')).toBe(index);
});

test.for([
  ['a linked worktree', 'git worktree add -q ../other', 'other'],
  ["a bare repository's worktree", 'git clone -q --bare . ../bare; git -C ../bare worktree add -q ../other', 'other'],
  [
    'a submodule',
    'git init -q ../top; git -C ../top -c protocol.file.allow=always submodule add -q "$PWD" in',
    'top/in',
  ],
  ['a SHA-256 repository', 'git init -q --object-format=sha256 ../other; cp a.txt ../other', 'other'],
  ['a home folder that holds the data folder', 'cp a.txt ..; rm -rf ./* .git; git init -q ..', '.'],
])('the checkout may be %s', async ([, prepare, folder]) => {
  const { sh, home, run, apply } = workshop();
  sh(prepare);
  const cwd = join(home.path, folder);
  const id = await run('test ! -e .zsw; git status; echo four >> a.txt', cwd);
  sh('echo mine > mine.txt', cwd);
  await apply(id);
  expect(sh('cat a.txt', cwd)).toBe('one\ntwo\nthree\nfour\n');
});

test.skipIf(process.getuid?.() === 0)('work in a folder that cannot be read keeps the worktree', async () => {
  const { start, turn, worktrees, sh } = workshop({ 'old/a.txt': 'a\n' });
  const id = await start();
  const work = 'mkdir new; echo work | tee old/a.txt new/b.txt; chmod 600 old; chmod 0 new';
  await expect(turn(id, work)).rejects.toThrow(/in new\b.* old\/a\.txt/);
  sh('chmod 700 old new', worktrees.find(id).root);
});
