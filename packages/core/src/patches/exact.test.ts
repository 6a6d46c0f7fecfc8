import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import { expect, test } from 'vitest';
import { listing, numberedLines } from './test/listing.ts';
import { workshop } from './test/workshop.ts';

const bytes = (text) => Buffer.from(text, 'latin1');
const png = (seed) => bytes(`\x89PNG\r\n\x1a\n\0\0${seed}\xff\xfe`);

const FILES = {
  'blank-end.txt': 'a\nb\n\n',
  'no-newline.txt': 'end',
  'crlf.txt': 'a\r\nb\r\n',
  'lf.txt': 'a\nb\n',
  'mixed.txt': 'a\r\nb\nc\r\n',
  'bom.txt': '\ufeffa\nb\n',
  'latin1.txt': bytes('caf\xe9\nb\n'),
  'changed.png': png(1),
  'deleted.png': png(2),
  'moved.txt': numberedLines(20),
  'Case.txt': 'case\n',
  'script.sh': 'echo hi\n',
  'file-to-folder': 'file\n',
  'folder-to-file/inner.txt': 'inner\n',
  'file-to-link': 'plain\n',
  'packages/a/index.js': 'a\n',
};

const EDITS = String.raw`
  for name in blank-end crlf lf mixed bom latin1; do LC_ALL=C perl -pi -e 's/b/B/' $name.txt; done
  printf 'END' > no-newline.txt; : > empty.txt
  printf 'new\r\n' > new-crlf.txt; printf 'new\n' > new-lf.txt
  printf '\211PNG\0changed' > changed.png; printf '\211PNG\0added' > added.png; rm deleted.png
  git mv Case.txt case.txt; mv moved.txt renamed.txt; echo more >> renamed.txt; chmod +x script.sh
  git add -A; git commit -qm 'Half way'
  rm file-to-folder; mkdir file-to-folder; echo inner > file-to-folder/inner.txt
  rm -r folder-to-file; echo file > folder-to-file
  rm file-to-link; ln -s lf.txt file-to-link
  mkdir 資料; echo 1 > '資料/é x.md'; echo 2 > 'a"quote'; echo 3 > ./-dash; printf '4\r\n' > "$(printf 'new\nline')"
  echo b >> packages/a/index.js`;

const HOSTILE = `[diff]\nexternal = echo\nnoprefix = true\ncontext = 0\nsuppressBlankEmpty = true\nrenames = copies
[color]\nui = always\n[core]\nquotePath = false\nfileMode = false\nsymlinks = false\nsplitIndex = true\nignoreStat = true
[commit]\ngpgSign = true\n[merge]\ndefault = binary\n[apply]\nwhitespace = error\n`;

/** Runs `work` as an agent, applies and undoes its patch, and compares the bytes at each stage. */
async function roundTrip({ repo, run, apply, undo }, sh, work, cwd?) {
  const original = listing(repo);
  let made;
  const id = await run((directory) => {
    const top = sh('git rev-parse --show-toplevel', directory).trim();
    expect(listing(top)).toEqual(original);
    sh(work, top);
    made = listing(top);
  }, cwd);
  expect(await apply(id)).toEqual({ applied: [id], rejected: [] });
  expect(listing(repo)).toEqual(made);
  await undo(id);
  expect(listing(repo)).toEqual(original);
  return { id, made };
}

test.for([
  ['default settings', ''],
  ['core.autocrlf=true', 'git config core.autocrlf true; git config core.safecrlf warn'],
  ['core.autocrlf=input', 'git config core.autocrlf input'],
  ['a checkout that git has converted', 'git config core.autocrlf true; rm *.txt; git checkout -q .'],
  [
    'text attributes',
    "echo '*.txt text eol=crlf' > .gitattributes; git add --renormalize .; git add .; git commit -qm eol",
  ],
])('every kind of change arrives and leaves byte for byte, with %s', async ([, prepare]) => {
  const shop = workshop(FILES);
  // Older than the index, so that git trusts what it has recorded of them.
  shop.sh(`${prepare || true}; touch -t 202001010000 *.txt; git add -u`);
  const { id } = await roundTrip(shop, shop.sh, EDITS);
  shop.sh(`git apply ${shop.store.runs.get(id).patch.file}`);
  expect(shop.read('lf.txt')).toMatch(/^a\r?\nB\r?\n$/);
});

test('plain git apply takes the patch file, whatever settings it was made under', async () => {
  const { sh, repo, env, run, store, apply, undo, home } = workshop(FILES);
  const original = listing(repo);
  const config = readFileSync(join(repo, '.git/config'), 'utf8');
  let made;
  const id = await run((directory) => {
    sh(EDITS, directory);
    made = listing(directory);
    writeFiles(repo, { '.git/config': config + HOSTILE });
    Object.assign(env, { GIT_DIR: '/missing', GIT_INDEX_FILE: join(home.path, 'index'), GIT_DIFF_OPTS: '-u0' });
  });
  await apply(id);
  expect(listing(repo)).toEqual(made);
  await undo(id);
  expect(listing(repo)).toEqual(original);

  writeFiles(repo, { '.git/config': config });
  sh(`env -u GIT_DIR -u GIT_INDEX_FILE git apply ${store.runs.get(id).patch.file}`);
  expect(listing(repo)).toEqual(made);
});

test('a file that the agent staged under settings of its own keeps its bytes', async () => {
  const shop = workshop();
  const work = String.raw`printf 'a\r\n' > b.txt; touch -t 202001010000 b.txt; git -c core.autocrlf=input add b.txt`;
  await roundTrip(shop, shop.sh, work);
});

test('a run started in a subfolder works there, and its changes to the top arrive too', async () => {
  const shop = workshop(FILES);
  const cwd = join(shop.repo, 'packages/a');
  expect(await shop.open(await shop.start(cwd))).toMatch(/\/packages\/a$/);
  await roundTrip(shop, shop.sh, 'echo b >> packages/a/index.js; echo top > top.txt', cwd);
});

test('a repository with no commits works, and still has none', async () => {
  const shop = workshop();
  shop.sh('rm -rf .git; git init -q');
  await roundTrip(shop, shop.sh, 'echo four >> a.txt; echo new > b.txt');
  expect(shop.sh('git branch; git status --porcelain')).toBe('?? a.txt\n');
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 keeps its bytes', async () => {
  const shop = workshop();
  const { made } = await roundTrip(shop, shop.sh, String.raw`echo x > "$(printf 'caf\351')"`);
  expect(made).toHaveProperty(['caf\xe9']);
});

test('files with a filter are stored clean and written smudged, even when the patch brings the rule', async () => {
  const shop = workshop({ '.gitattributes': '*.big filter=rot\n' });
  shop.sh(`git config filter.rot.clean 'tr a-mn-z n-za-m'; git config filter.rot.smudge 'tr a-mn-z n-za-m'
    echo one > a.big; git add .; git commit -qm big`);
  await roundTrip(shop, shop.sh, 'echo two >> a.big');
  const { id } = await roundTrip(shop, shop.sh, "echo '*.huge filter=rot' >> .gitattributes; echo three > b.huge");
  expect(shop.stored(`show refs/zsw/${id}/result:b.huge`)).toBe('guerr\n');
});

test("a filter that drops part of a file loses neither the agent's part nor the user's", async () => {
  const shop = workshop({ '.gitattributes': '*.nb filter=strip\n', 'a.nb': 'code\n' });
  shop.sh(`git config filter.strip.clean 'sed /output/d'; echo 'my output' >> a.nb`);
  const id = await shop.run({ 'a.nb': 'new code\nits output\n' });
  await shop.apply(await shop.turn(id, 'grep -q output a.nb'));
  expect(shop.read('a.nb')).toBe('new code\nits output\n');
  await shop.undo(id);
  expect(shop.read('a.nb')).toBe('code\nmy output\n');
  await shop.worktrees.forget(id, shop.env);
  expect(listing(join(shop.store.paths.state, 'unfiltered'))).toEqual({});
});

test.runIf(spawnSync('git', ['lfs', 'version']).status === 0).for(['', '--skip-smudge'])(
  'files in LFS arrive and leave whole after a prune, with `git lfs install %s`',
  async (option) => {
    const { sh, run, apply, undo, repo, stored } = workshop();
    sh(`git lfs install ${option}; git lfs track '*.bin'; echo one > a.bin; git add .; git commit -qm lfs
      echo mine > a.bin`);
    const original = listing(repo);
    const id = await run({ 'a.bin': 'changed\0', 'b.bin': 'new\0' });
    expect(stored(`show refs/zsw/${id}/result:b.bin`)).toContain('oid sha256:');
    sh('git lfs prune');
    await apply(id);
    expect(listing(repo)).toEqual({ ...original, 'a.bin': 'file changed\0', 'b.bin': 'file new\0' });
    sh('git lfs prune');
    await undo(id);
    expect(listing(repo)).toEqual(original);
  },
);

test('an ignored file that the agent committed is applied, followed up and undone', async () => {
  const { run, turn, apply, undo, repo, read } = workshop({ '.gitignore': '*.log\n' });
  const id = await run('echo one > kept.log; echo junk > junk.log; git add -f kept.log; git commit -qm log');
  await apply(id);
  await apply(await turn(id, 'echo two >> kept.log'));
  expect(read('kept.log')).toBe('one\ntwo\n');
  await undo(id);
  expect(Object.keys(listing(repo))).toEqual(['.gitignore']);
});

test('an edit that keeps the size and the time of a file is captured', async () => {
  const { run, apply, read, sh } = workshop();
  await apply(await run('cp -p a.txt .time; printf "ONE\\ntwo\\nthree\\n" > a.txt; touch -r .time a.txt; rm .time'));
  expect(read('a.txt')).toBe('ONE\ntwo\nthree\n');
  expect(sh('git status --porcelain')).toBe(' M a.txt\n');
});

test('private files stay private, and an empty folder of the user stays', async () => {
  const { sh, run, apply, undo, repo } = workshop({ 'edited.env': 'a\n', 'deleted.env': 'b\n' });
  const permissions = (path) => statSync(join(repo, path)).mode & 0o777;
  sh('chmod 600 *.env; mkdir -m 700 mine');
  const id = await run(
    'echo c >> edited.env; chmod +x edited.env; rm deleted.env; mkdir mine new; echo d | tee mine/d new/d',
  );
  await apply(id);
  expect(permissions('edited.env')).toBe(0o700);
  await undo(id);
  expect(['edited.env', 'deleted.env', 'mine'].map(permissions)).toEqual([0o600, 0o600, 0o700]);
  expect(sh('ls')).toBe('deleted.env\nedited.env\nmine\n');
});

test('a name that changes only in letter case arrives and leaves, where git is set to ignore case', async () => {
  const shop = workshop({ 'Case.txt': 'c\n', 'Src/a.txt': 'a\n', '.gitignore': '*.LOG\n' });
  shop.sh('git config core.ignoreCase true');
  const { id } = await roundTrip(shop, shop.sh, 'mv Case.txt x; mv x case.txt; echo d >> case.txt; mv Src x; mv x src');
  expect(shop.store.runs.get(id).patch.files).toBe(2);
  const ignoring = await shop.run((directory) => {
    expect(listing(directory)).toEqual(listing(shop.repo));
    shop.sh('touch a.log b.txt', directory);
  });
  expect((await shop.files(ignoring)).files.map(({ path }) => path)).toEqual(['b.txt']);
});
