import { expect, test } from 'vitest';
import { workshop } from '../test/workshop.ts';

test('a run from a base has none of the later or uncommitted work, and its patch brings only its own', async () => {
  const { sh, start, turn, apply, read, repo, files } = workshop();
  sh('git switch -qc other; echo theirs > other.txt; git add .; git commit -qm other; git tag -am v1 v1');
  sh('git switch -q main; echo four >> a.txt; echo loose > loose.txt');
  const id = await turn(await start(repo, 'v1'), 'test "$(echo *)" = "a.txt other.txt"; echo zero > new.txt');
  await turn(id, 'test "$(git rev-parse HEAD)" = "$(git rev-parse other)"; test -e new.txt');
  expect((await files(id)).files.map(({ path }) => path)).toEqual(['new.txt']);
  await apply(id);
  expect([sh('echo *'), read('a.txt')]).toEqual(['a.txt loose.txt new.txt\n', 'one\ntwo\nthree\nfour\n']);
});

test.for(['nowhere', 'HEAD^{tree}', 'HEAD:a.txt', 'HEAD\nHEAD', 'main..main', '--all'])(
  'the base %j is refused',
  async (ref) => {
    const { start, repo } = workshop();
    await expect(start(repo, ref)).rejects.toMatchObject({ code: 'invalid_input' });
  },
);

test("a base's line endings are those of a checkout of it, in a new worktree and in a used one", async () => {
  const { sh, start, turn, run, repo, files } = workshop({ 'a.txt': 'a\n' });
  sh("git switch -qc crlf; echo '*.txt eol=crlf' > .gitattributes; git add .; git commit -qm crlf; git switch -q main");
  for (const [base, size] of [
    ['crlf', 3],
    ['main', 2],
    ['crlf', 3],
  ]) {
    const id = await turn(await start(repo, base), `test $(wc -c < a.txt) = ${size}; touch a.txt new`);
    expect((await files(id)).files.map(({ path }) => path)).toEqual(['new']);
  }
  await run('test $(wc -c < a.txt) = 2');
});

test('a submodule is at the commit that the base names', async () => {
  const { home, sh, start, open, repo } = workshop();
  const library = home.createRepo({ 'lib.txt': 'old\n' }, 'library');
  sh(`git -c protocol.file.allow=always submodule add -q ${library} lib; git commit -qm lib
    echo new > lib/lib.txt; git -C lib commit -qam new; git commit -qam newer`);
  expect(sh('cat lib/lib.txt; git status --porcelain', await open(await start(repo, 'HEAD~')))).toBe('old\n');
});
