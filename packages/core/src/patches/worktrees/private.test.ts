import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { WorktreeTable } from '../../store/worktrees.ts';
import { listing } from '../test/listing.ts';
import { workshop } from '../test/workshop.ts';

const has = (program) => spawnSync(program, ['--version']).status === 0;
const gitFiles = (repo) => listing(join(repo, '.git'));

/** Runs a command as the Linux sandbox does, where `commondir` names the agent's own folder. */
function masked({ sh }, command, directory) {
  const file = join(sh('git rev-parse --absolute-git-dir', directory).trim(), 'commondir');
  const real = readFileSync(file);
  writeFileSync(file, '.\n');
  try {
    return sh(command, directory);
  } finally {
    writeFileSync(file, real);
  }
}

describe.for([
  ['with its own config', masked],
  ['through commondir', ({ sh }, command, directory) => sh(command, directory)],
])('git in a worktree, %s', ([, inside]) => {
  /** Gives the run's id, and what the command printed. */
  async function agent(shop, command, id?) {
    let output;
    const work = (directory) => {
      output = inside(shop, command, directory);
    };
    return { id: await shop.turn(id ?? (await shop.start()), work), output };
  }

  test("changes nothing of the user's, and its refs last for the run and no longer", async () => {
    const shop = workshop();
    const { sh, repo, apply, undo } = shop;
    sh(`git clone -q --bare . ../remote; git remote add origin ../remote; git fetch -q; git remote set-head origin main
      git branch old; git tag v1; echo mine > a.txt; git stash -q; echo secret > loose.txt`);
    const before = gitFiles(repo);
    const { id } = await agent(
      shop,
      `test -z "$(git stash list)"; git fetch -q; git checkout -qb x origin/HEAD; git branch -m 话题; git config a.b c
      echo 1 > b.txt; git add .; git commit -qm one; git tag -am two v2; git branch -qD old; git branch -f main HEAD
      git rebase -q v1 话题; for n in 2 3; do echo $n > b.txt; git stash -q; done; git pack-refs --all; git branch last`,
    );
    await apply(id);
    await undo(id);
    expect(gitFiles(repo)).toEqual(before);

    sh('git branch newer; git branch last/below');
    const look =
      'echo $(git branch --show-current; git for-each-ref --format="%(refname:lstrip=2)" refs/heads refs/tags)';
    const next = await agent(shop, `${look}; git stash list; git config a.b || true`);
    expect(next.output).toBe('last/below main newer old v1\n');
    await shop.clean();
    const later = `${look}; git log -1 --format=%s main; git show stash@{1}:b.txt stash@{0}:b.txt; git fsck >&2`;
    for (const _ of [1, 2]) {
      expect((await agent(shop, later, id)).output).toBe('话题 last main newer 话题 v1 v2\none\n2\n3\n');
    }
  });

  test('has the identity and the hooks of the checkout', async () => {
    const shop = workshop({ 'hooks/commit-msg': '#!/bin/sh\necho linked >> "$1"\n' });
    const { sh, home, repo, env } = shop;
    for (const name of Object.keys(env)) if (/^GIT_(AUTHOR|COMMITTER)/.test(name)) delete env[name];
    home.write({ work: '[user]\nname = "At \\"the\\" work"\nemail = at@work\n[my "Sub.x"]\nflag\n' });
    sh(`git config --global 'includeIf.gitdir:${repo}/.path' ${home.path}/work
      chmod +x hooks/*; ln -s ../../hooks/commit-msg .git/hooks/`);
    const commit =
      'git commit -q --allow-empty -m m; echo $(git log -1 --format="%an %B"; git config --bool my.Sub.x.flag)';
    expect((await agent(shop, commit)).output).toBe('At "the" work m linked true\n');
    for (const path of ['hooks', `${repo}/hooks`]) {
      sh(`rm -f .git/hooks/commit-msg; git config core.hooksPath ${path}`);
      expect((await agent(shop, commit)).output).toBe('At "the" work m linked true\n');
    }
  });

  test.runIf(has('git-lfs'))("reads the user's LFS files, and keeps those that it commits", async () => {
    const shop = workshop();
    const { sh, apply } = shop;
    sh("git lfs install; git lfs track '*.bin'; echo one > a.bin; git add .; git commit -qm lfs");
    const { id } = await agent(
      shop,
      'rm a.bin; git checkout -q a.bin; cat a.bin > b.bin; for n in 2 3; do echo $n >> b.bin; git add .; git commit -qm $n; done',
    );
    expect((await agent(shop, 'git checkout -q HEAD~; cat b.bin; git checkout -q -', id)).output).toBe('one\n2\n');
    await apply(id, { branch: 'large' });
    expect(sh('git switch -q large; git lfs fsck >&2; cat b.bin')).toBe('one\n2\n3\n');
  });

  test.runIf(has('git-crypt'))('has the keys of git-crypt', async () => {
    const shop = workshop({ '.gitattributes': '*.key filter=git-crypt diff=git-crypt\n' });
    shop.sh('git-crypt init; echo one > a.key; git add .; git commit -qm key');
    const { id } = await agent(shop, 'echo two >> a.key; git commit -qam two; test -z "$(git status -s)"');
    expect(shop.stored(`show refs/zsw/${id}/result:a.key`)).toContain('GITCRYPT');
    await shop.apply(id);
    expect(shop.read('a.key')).toBe('one\ntwo\n');
  });

  test.for(['"$(git rev-parse --git-dir)"', '"$(git rev-parse --git-common-dir)"', '.git'])(
    'runs a filter that is kept in %s',
    async (folder) => {
      const shop = workshop({ '.gitattributes': '*.key filter=rot\n' });
      shop.sh(`mkdir .git/crypt; echo 'tr a-mn-z n-za-m' > .git/crypt/rot; git config filter.rot.required true
        for way in clean smudge; do git config filter.rot.$way 'sh ${folder}/crypt/rot'; done
        echo one > a.key; git add .; git commit -qm key`);
      const { id, output } = await agent(shop, 'echo two >> a.key; git commit -qam two; git show HEAD:a.key');
      await shop.apply(id);
      expect([output, shop.read('a.key')]).toEqual(['bar\ngjb\n', 'one\ntwo\n']);
      await shop.open(id);
      const { gitDir, protectedInGitDir } = shop.worktrees.find(id);
      expect(protectedInGitDir).toContain(join(gitDir, 'crypt'));
    },
  );

  test.for(['--depth=1', '--filter=blob:none', '--filter=blob:none --sparse'])(
    'works in a clone with %s',
    async (how) => {
      const shop = workshop({ 'in/a.txt': 'one\n' });
      const { sh, home, repo, start, turn, apply, clean, stored } = shop;
      sh(`echo two >> in/a.txt; git commit -qam two; git config uploadpack.allowFilter true
      git clone -q ${how} file://${repo} ../clone`);
      const clone = join(home.path, 'clone');
      const before = gitFiles(clone);
      const work = 'git log -p >&2; cp in/a.txt b.txt; git add .; git commit -qm b; git gc -q';
      const id = await turn(await start(clone), (directory) => inside(shop, work, directory));
      await clean();
      expect(stored('fsck --no-dangling')).toBe('');
      expect(gitFiles(clone)).toEqual(before);
      await apply(id, { branch: 'b' });
      expect(sh('git fsck --no-dangling; git show b:b.txt', clone)).toBe('one\ntwo\n');
    },
  );
});

test('config and hooks that an agent writes are obeyed by no git outside, and reach no later run', async () => {
  const shop = workshop({ 'hooks/post-index-change': '' });
  const { sh, run, home } = shop;
  sh('git config core.hooksPath hooks; git config commit.gpgSign true');
  const mark = `touch ${home.path}/ran`;
  await run((directory) => {
    const plant = `git commit -q --allow-empty -m unsigned; echo '* filter=x' > .gitattributes
      printf '#!/bin/sh\\n${mark}' > hooks/post-index-change; chmod +x hooks/*
      git config filter.x.clean '${mark}'; git config core.fsmonitor '${mark}'`;
    masked(shop, plant, directory);
    sh('git status; git add .', directory);
  });
  await run((directory) => masked(shop, 'git status; touch a; git add .', directory));
  expect(existsSync(join(home.path, 'ran'))).toBe(false);
});

test('an object that is filed under the id of another, and a ref to nothing, are not taken in', async () => {
  const { run, turn, apply, read, stored } = workshop();
  const first = await run(`cd "$(git rev-parse --git-dir)"
    path() { echo objects/$(echo $1 | cut -c 1-2)/$(echo $1 | cut -c 3-); }
    real=$(echo real | git hash-object --stdin); wrong=$(echo wrong | git hash-object -w --stdin)
    mkdir -p $(dirname $(path $real)); mv $(path $wrong) $(path $real); echo $real > refs/heads/broken`);
  await apply(await run('echo real > b.txt'));
  await turn(first, 'test "$(git branch --list broken)" = ""');
  expect([read('b.txt'), stored('fsck --no-dangling')]).toEqual(['real\n', '']);
});

test('a patch can be read after its base is pruned and the repository is moved, and applied once that is back', async () => {
  const { sh, run, apply, files, stored, repo, read, clean } = workshop();
  sh('git switch -qc gone; echo gone > g.txt; git add .; git commit -qm gone');
  const id = await run('echo new > b.txt');
  sh('git switch -q main; git branch -qD gone; git reflog expire --expire=now --all; git gc -q --prune=now');
  await clean();
  renameSync(repo, `${repo}-moved`);
  expect((await files(id)).files).toMatchObject([{ path: 'b.txt' }]);
  await expect(apply(id)).rejects.toMatchObject({ code: 'not_a_repository' });
  renameSync(`${repo}-moved`, repo);
  await apply(id);
  expect([read('b.txt'), stored(`show refs/zsw/${id}/base:g.txt`)]).toEqual(['new\n', 'gone\n']);
});

test("cleaning drops a deleted run's objects, but not while the project has a worktree in use", async () => {
  const { sh, run, start, open, clean, stored, worktrees, env, store } = workshop();
  sh('git gc -q; echo queued > q.txt');
  const [queued, working] = [await start(), await start()];
  const deleted = await run('echo deleted > b.txt');
  const blob = stored(`rev-parse refs/zsw/${deleted}/result:b.txt`);
  const isThere = () => stored('cat-file --batch-all-objects --batch-check').includes(blob.trim());
  await open(working);
  await worktrees.forget(deleted, env);
  sh(`find ${store.paths.repositories} -type f -exec touch -t 202001010000 {} +`);
  await clean();
  expect(isThere()).toBe(true);
  await worktrees.forget(working, env);
  await clean();
  expect(isThere()).toBe(false);
  expect(sh('cat q.txt', await open(queued))).toBe('queued\n');
  await worktrees.forget(queued, env);
  expect(readdirSync(store.paths.repositories)).toEqual([]);
});

test('a worktree is found by any directory in it', async () => {
  const { start, open, store } = workshop();
  const root = await open(await start());
  const table = new WorktreeTable(store.database);
  const found = [root, `${root}/a/b`, `${root}x`, store.paths.worktrees].map((path) => table.containing(path)?.root);
  expect(found).toEqual([root, root, undefined, undefined]);
});

test("files that an agent's own settings converted do not reach the next run", async () => {
  const shop = workshop({ 'a.txt': 'a\n' });
  const convert =
    'git config core.autocrlf true; rm a.txt; git checkout -q a.txt; touch -t 202001010000 a.txt; git status';
  await shop.run((directory) => masked(shop, convert, directory));
  await shop.run((directory) => expect(listing(directory)).toEqual({ 'a.txt': 'file a\n' }));
});
