import { once } from 'node:events';
import { readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listing, numberedLines } from '../test/listing.ts';
import { workshop } from '../test/workshop.ts';

const FILES = { 'a.txt': numberedLines(30), 'b.txt': 'b\n', '.gitignore': '*.local\nbuild/\n' };
const change = (line, text, file = 'a.txt') => `perl -pi -e 's/^line ${line}$/${text}/' ${file}`;
const rejection = (id, reason, files) => ({ applied: [], rejected: [{ id, reason, files }] });

test('apply merges over staged, unstaged and untracked work, and leaves the index alone', async () => {
  const { sh, run, apply, read, stateOf, patches, env } = workshop(FILES);
  const id = await run(`${change(1, 'agent')}; echo new > new.txt`);
  sh(`${change(15, 'staged')}; git add a.txt; ${change(30, 'unstaged')}; echo mine > mine.txt`);
  const index = read('.git/index');
  expect(await patches.forecast.preview(id, env)).toMatchObject({ rejection: null, uncommitted: 2, canUndo: false });

  await apply(id);
  expect(read('a.txt').match(/^(?!line).+/gm)).toEqual(['agent', 'staged', 'unstaged']);
  expect([read('mine.txt'), read('new.txt'), read('.git/index')]).toEqual(['mine\n', 'new\n', index]);
  expect(stateOf(id)).toBe('applied');
});

test('a conflict, or a dry run, writes nothing', async () => {
  const { sh, run, apply, repo, stateOf, patches, env } = workshop(FILES);
  const id = await run(`${change(1, 'agent')}; echo new > new.txt`);
  sh("echo '* merge=union' > .gitattributes");
  expect(await apply(id, { dryRun: true })).toEqual({ applied: [id], rejected: [] });
  sh(change(1, 'mine'));
  const before = listing(repo);
  expect(await apply(id)).toEqual(rejection(id, 'conflict', ['a.txt']));
  expect((await patches.forecast.preview(id, env)).rejection).toEqual({ id, reason: 'conflict', files: ['a.txt'] });
  expect(listing(repo)).toEqual(before);
  expect(before).not.toHaveProperty(['new.txt']);
  expect(stateOf(id)).toBe('pending');
});

test.for([
  ['an ignored file', 'echo x > key.local; git add -f key.local', 'echo mine > key.local', 'key.local'],
  ['a folder of ignored files', 'echo x > build', 'mkdir build; echo mine > build/out', 'build/out'],
  ['an ignored link', 'mkdir to.local; echo x > to.local/x; git add -f .', 'ln -s .. to.local', 'to.local'],
])('%s in the way is named, and not overwritten', async ([, work, mine, obstacle]) => {
  const { sh, run, apply, repo } = workshop(FILES);
  const id = await run(work);
  sh(mine);
  const before = listing(repo);
  expect(await apply(id)).toEqual(rejection(id, 'in-the-way', [obstacle]));
  expect(listing(repo)).toEqual(before);
});

test.for(['--assume-unchanged', '--skip-worktree'])('an edit hidden by %s survives', async (flag) => {
  const { sh, run, apply, read } = workshop(FILES);
  const id = await run(change(1, 'agent'));
  sh(`git update-index ${flag} a.txt; ${change(30, 'hidden')}`);
  await apply(id);
  expect(read('a.txt').match(/^(?!line).+/gm)).toEqual(['agent', 'hidden']);
});

test('a double click applies once, a follow-up brings only what is new, and undo keeps later edits', async () => {
  const { sh, run, turn, apply, undo, read, stateOf } = workshop(FILES);
  const id = await run('echo first >> b.txt');
  await Promise.all([apply(id), apply(id)]);
  expect(read('b.txt')).toBe('b\nfirst\n');

  sh(`git commit -qam landed; ${change(30, 'mine')}`);
  await turn(id, `echo second >> b.txt; ${change(1, 'agent')}`);
  expect(stateOf(id)).toBe('pending');
  await apply(id);
  expect(read('b.txt')).toBe('b\nfirst\nsecond\n');

  sh(change(15, 'later'));
  expect(await undo(id)).toEqual({ files: ['a.txt', 'b.txt'] });
  expect([read('b.txt'), ...read('a.txt').match(/^(?!line).+/gm)]).toEqual(['b\n', 'later', 'mine']);
  expect(stateOf(id)).toBe('pending');
  await expect(undo(id)).rejects.toMatchObject({ code: 'wrong_status' });
});

test('undo refuses to lose an edit of the same lines, and leaves what the user had made themselves', async () => {
  const { sh, run, apply, undo, read } = workshop(FILES);
  const id = await run(`echo same >> b.txt; ${change(1, 'agent')}`);
  sh('echo same >> b.txt');
  await apply(id);
  sh("perl -pi -e 's/agent/edited/' a.txt");
  await expect(undo(id)).rejects.toMatchObject({ code: 'patch_conflict', message: expect.stringContaining('a.txt') });
  sh("perl -pi -e 's/edited/agent/' a.txt");
  await undo(id);
  expect([read('a.txt'), read('b.txt')]).toEqual([FILES['a.txt'], 'b\nsame\n']);
});

test('a patch that was reverted by hand can be applied again', async () => {
  const { sh, run, apply, read } = workshop(FILES);
  const id = await run('echo agent >> b.txt');
  await apply(id);
  sh('git restore .');
  await apply(id);
  expect(read('b.txt')).toBe('b\nagent\n');
});

test('files and hunks are applied piece by piece', async () => {
  const { run, apply, files, read, stateOf, repo, undo } = workshop(FILES);
  const original = listing(repo);
  const id = await run(
    `${change(1, 'top')}; ${change(15, 'middle')}; ${change(30, 'bottom')}; mkdir d; mv b.txt d/c.txt`,
  );
  const { to: version } = await files(id);
  await apply(id, { version, hunks: [{ path: 'a.txt', indexes: [2] }] });
  await apply(id, { version, hunks: [{ path: 'a.txt', indexes: [0] }], paths: ['d/'] });
  expect(read('a.txt').match(/^(?!line).+/gm)).toEqual(['top', 'bottom']);
  expect(Object.keys(listing(repo))).toEqual(['.gitignore', 'a.txt', 'd/c.txt']);
  expect((await files(id)).files.map(({ applied }) => applied)).toEqual([false, true]);
  expect(stateOf(id)).toBe('pending');

  await expect(apply(id, { paths: ['A.txt'] })).rejects.toThrow('changes nothing at A.txt');
  await expect(apply(id, { version, hunks: [{ path: 'a.txt', indexes: [3] }] })).rejects.toThrow('no such hunk');
  await apply(id);
  expect(stateOf(id)).toBe('applied');
  await undo(id);
  expect(listing(repo)).toEqual(original);
});

test("a branch gets the agent's work alone, stored as git would store it", async () => {
  const { sh, run, apply, repo, stateOf } = workshop(FILES);
  sh('git config core.autocrlf true; rm *.txt; git checkout -q .; echo private > mine.txt');
  sh("echo '*.bat -text' > .git/info/attributes");
  const id = await run(String.raw`printf 'agent\r\n' | tee -a b.txt c.bat`);
  const before = listing(repo);
  await apply(id, { branch: 'fix/b' });
  expect(sh('git log --format=%an:%s --name-only main..fix/b; git show fix/b:b.txt fix/b:c.bat')).toBe(
    'Test:task\n\nb.txt\nc.bat\nb\nagent\nagent\r\n',
  );
  expect([listing(repo), stateOf(id)]).toEqual([before, 'branched']);
  for (const branch of ['fix/b', 'main', 'a b', '-x']) {
    await expect(apply(id, { branch })).rejects.toMatchObject({ code: 'invalid_input' });
  }
});

test('collisions are known ahead of time', async () => {
  const { sh, run, patches, env } = workshop(FILES);
  const ids = [];
  for (const work of [
    change(1, 'x'),
    change(30, 'y'),
    change(1, 'z'),
    'echo 1 > n',
    'mkdir n; echo 2 > n/n',
    'rm b.txt',
  ]) {
    ids.push(await run(work));
  }
  sh('echo mine >> b.txt');
  expect(await patches.forecast.collisions(ids, env)).toEqual({
    withCheckout: [{ id: ids[5], reason: 'conflict', files: ['b.txt'] }],
    pairs: [
      { ids: [ids[0], ids[2]], files: ['a.txt'] },
      { ids: [ids[3], ids[4]], files: ['n'] },
    ],
  });
});

test('a redo moves the work onto the checkout, and conflict markers are never applied', async () => {
  const { sh, run, turn, apply, read, patches, env } = workshop(FILES);
  const id = await run(`${change(1, 'agent')}; echo new > new.txt`);
  sh(change(1, 'mine'));
  expect((await patches.redo(id, env)).conflicts).toEqual(['a.txt']);
  expect(await apply(id)).toEqual(rejection(id, 'conflict', ['a.txt']));
  await apply(await turn(id, "perl -ni -e 'print unless /^[<=>]{7}/' a.txt"));
  expect([...read('a.txt').match(/^(?!line).+/gm), read('new.txt')]).toEqual(['mine', 'agent', 'new\n']);
});

test('a discarded patch can be restored, and a follow-up makes it pending again', async () => {
  const { run, turn, patches, stateOf } = workshop(FILES);
  const id = await run('echo agent >> b.txt');
  expect([patches.discard(id).state, patches.restore(id).state]).toEqual(['discarded', 'pending']);
  patches.discard(id);
  expect(stateOf(await turn(id, 'echo more >> b.txt'))).toBe('pending');
});

test('an unfinished merge is left unfinished', async () => {
  const { sh, run, apply, read } = workshop(FILES);
  sh('git switch -qc side; echo side > b.txt; git commit -qam side; git switch -q main');
  sh('echo main > b.txt; git commit -qam main; git merge side || true');
  await apply(await run(change(1, 'agent')));
  expect(sh('git status --porcelain')).toBe(' M a.txt\nUU b.txt\n');
  expect(read('.git/MERGE_HEAD')).toBe(sh('git rev-parse side'));
});

test('in a sparse checkout the agent has every file, and a patch to one that is left out is refused', async () => {
  const { sh, run, apply, read, files } = workshop({ 'in/a': 'a\n', 'out/b': 'b\n' });
  sh('git sparse-checkout set --sparse-index in');
  const id = await run('cat out/b >> in/a; echo c >> out/b');
  expect((await files(id)).files.map(({ path, added }) => [path, added])).toEqual([
    ['in/a', 1],
    ['out/b', 1],
  ]);
  await expect(apply(id)).rejects.toMatchObject({
    code: 'unsupported_checkout',
    message: expect.stringContaining('out/b'),
  });
  expect(read('in/a')).toBe('a\n');
  await apply(id, { paths: ['in'] });
  expect(read('in/a')).toBe('a\nb\n');
});

test("the patch of a run that started in another run's worktree goes there", async () => {
  const { run, apply, repo, read } = workshop(FILES);
  const outer = await run(async (directory) => {
    await apply(await run('echo inner >> b.txt', directory));
    expect(readFileSync(join(directory, 'b.txt'), 'utf8')).toBe('b\ninner\n');
    expect(listing(repo)['b.txt']).toBe('file b\n');
  });
  await apply(outer);
  expect(read('b.txt')).toBe('b\ninner\n');
});

test('a write that fails half way is taken back', async () => {
  const { sh, run, apply, repo, stateOf } = workshop({ ...FILES, 'z/z.txt': 'z\n' });
  const id = await run('rm a.txt; echo more | tee -a b.txt new.txt z/z.txt');
  // Tests may run as root, whom no permission stops. A folder in the place of the draft does.
  sh('mkdir z/.zsw-applying');
  const before = listing(repo);
  await expect(apply(id)).rejects.toMatchObject({ code: 'write_failed' });
  expect([listing(repo), stateOf(id)]).toEqual([before, 'pending']);
});

test('a run that starts during an apply gets all of the patch, and no draft', async () => {
  const { run, apply, repo, start, open } = workshop();
  const id = await run('for n in $(seq 300); do echo new > $n.txt; done; echo draft > .zsw-applying');
  const watcher = watch(repo);
  const applying = apply(id);
  await once(watcher, 'change');
  watcher.close();
  const [meanwhile] = await Promise.all([start(), applying]);
  expect(Object.keys(listing(await open(meanwhile)))).toHaveLength(301);
});
