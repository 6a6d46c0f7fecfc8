import { appendFileSync, existsSync, truncateSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listing, numberedLines } from '../test/listing.ts';
import { workshop } from '../test/workshop.ts';

const FILES = { 'a.txt': numberedLines(30), 'b.txt': 'b\n' };
const change = (from, to, file = 'a.txt') => `perl -pi -e 's/^${from}$/${to}/' ${file}`;

function project(files = FILES) {
  const shop = workshop(files);
  const { patches, store, env, read, files: changes } = shop;
  return {
    ...shop,
    edits: () => read('a.txt').match(/^(?!line).+/gm) ?? [],
    async patchOf(id) {
      await patches.refresh([id], env);
      return store.runs.get(id).patch;
    },
    async hunksOf(id) {
      const { from, to } = await changes(id);
      return (await patches.review.diff({ id, from, to, path: 'a.txt' }, env)).hunks;
    },
  };
}

test.for([
  ['a branch from main', 'git checkout -q -b fix main', 'false'],
  ['a reset', 'git reset -q --hard HEAD~', 'true'],
  ['a clean', 'git reset -q HEAD~; git restore .; git clean -fdq', 'false'],
])('%s removes none of the uncommitted work, unless a file is named', async ([, slip, autocrlf]) => {
  const { sh, run, turn, apply, read, files, edits, repo, patchOf } = project({ ...FILES, 'gone.txt': 'gone\n' });
  sh(`git config core.autocrlf ${autocrlf}; rm *.txt; git checkout -q .`);
  sh(`echo mine >> b.txt; mkdir d; echo notes > d/notes.md; rm gone.txt; sed -i.old 's/line 30/mine/' a.txt; rm *.old`);
  const { 'a.txt': _, ...before } = listing(repo);
  const id = await run(`${slip}; perl -pi -e 's/line 2\\b/agent/' a.txt`);
  const spared = ['a.txt', 'b.txt', 'd/notes.md', 'gone.txt'];
  expect((await files(id)).files.filter(({ leftOut }) => leftOut).map(({ path }) => path)).toEqual(spared);

  expect((await apply(id)).leftOut).toEqual([{ id, files: spared }]);
  await apply(id, { paths: ['d'] });
  expect([listing(repo), edits()]).toEqual([{ ...before, 'a.txt': expect.any(String) }, ['agent', 'mine']]);
  expect(await patchOf(id)).toMatchObject({ state: 'pending', partlyApplied: true });

  await apply(id, { paths: ['d/notes.md', 'b.txt'] });
  await apply(await turn(id, 'echo later > later.txt'));
  expect([existsSync(join(repo, 'd')), read('b.txt').trim(), edits()]).toEqual([false, 'b', ['agent', 'mine']]);
});

test('an agent that left your edit behind and changed the same line has a conflict', async () => {
  const { sh, run, turn, apply, edits, patches, env } = project();
  sh(change('line 5', 'mine'));
  const id = await run(`git checkout -q -b fix main; ${change('line 5', 'agent')}`);
  expect((await apply(id)).rejected).toEqual([{ id, reason: 'conflict', files: ['a.txt'] }]);
  expect(await patches.forecast.conflicts(id, env)).toMatchObject([
    { hunks: [{ yours: ['mine'], agents: ['agent'] }] },
  ]);
  await patches.redo(id, env);
  await apply(await turn(id, "perl -ni -e 'print unless /^[<=>]{7}/' a.txt"));
  expect(edits()).toEqual(['mine', 'agent']);
});

test('a new file that resembles an untracked one, which the agent left behind, does not take its place', async () => {
  const { sh, run, apply, repo, files } = project();
  sh('seq 20 > draft.md');
  const id = await run('git checkout -q -b fix main; seq 19 > other.md');
  expect((await files(id)).files).toMatchObject([{ path: 'other.md', leftOut: true }]);
  for (let round = 0; round < 2; round++) expect((await apply(id)).leftOut).toEqual([{ id, files: ['draft.md'] }]);
  expect(Object.keys(listing(repo))).toEqual(['a.txt', 'b.txt', 'draft.md', 'other.md']);
});

test('a patch that was taken out by hand is pending, even after an edit of the next line', async () => {
  const { sh, run, apply, patchOf } = project();
  const id = await run(change('line 3', 'agent'));
  await apply(id);
  sh(change('line 4', 'mine'));
  expect((await patchOf(id)).state).toBe('applied');
  sh(change('agent', 'line 3'));
  expect((await patchOf(id)).state).toBe('pending');
  expect((await apply(id)).rejected).toEqual([{ id, reason: 'conflict', files: ['a.txt'] }]);
});

test('uncommitted work may be edited and renamed, and a redo does not remove it', async () => {
  const { sh, run, apply, repo, patches, env } = project();
  sh('echo mine >> b.txt; seq 20 > notes.md; echo keep > keep.md');
  const id = await run('echo agent >> b.txt; mv notes.md moved.md; rm keep.md');
  sh('git add -A; git commit -qm mine');
  await patches.redo(id, env);
  expect(await apply(id)).toEqual({ applied: [id], rejected: [] });
  expect(Object.keys(listing(repo))).toEqual(['a.txt', 'b.txt', 'keep.md', 'moved.md']);
});

test("a workflow's agent may remove what another of its agents made", async () => {
  const { sh, run, start, apply, repo, store } = project();
  const parentId = await start();
  const agent = async (work) => store.runs.update(await run(work), { parentId }).id;
  sh('echo notes > notes.md');
  await apply(await agent('echo draft > draft.md; echo more >> notes.md'));
  await apply(await agent('rm *.md'));
  expect(Object.keys(listing(repo))).toEqual(['a.txt', 'b.txt', 'notes.md']);
});

test('a save during an apply is merged, and is still there after the undo', async () => {
  const { run, apply, undo, repo, read } = project({ 'z.txt': numberedLines(30) });
  const id = await run(`for n in $(seq 400); do echo new > $n.txt; done; ${change('line 1', 'agent', 'z.txt')}`);
  const watcher = watch(repo).once('change', () => appendFileSync(join(repo, 'z.txt'), 'saved\n'));
  await apply(id).finally(() => watcher.close());
  expect(read('z.txt').match(/^(?!line).+/gm)).toEqual(['agent', 'saved']);
  await undo(id);
  expect(listing(repo)).toEqual({ 'z.txt': `file ${numberedLines(30)}saved\n` });
});

test('a save that has only emptied its file so far is not taken for a torn write', async () => {
  const { run, apply, repo, read } = project({ 'z.txt': 'old\n' });
  const id = await run('for n in $(seq 400); do echo new > $n.txt; done; echo agent > z.txt');
  const watcher = watch(repo).once('change', () => truncateSync(join(repo, 'z.txt')));
  const { rejected } = await apply(id).finally(() => watcher.close());
  expect([rejected, read('z.txt')]).toEqual([[{ id, reason: 'conflict', files: ['z.txt'] }], '']);
});

test('what an apply replaced can be had for a week after its run is deleted', async () => {
  const { sh, run, land, undoEntry, read, worktrees, patches, store, env, home, clean, stored } = project();
  sh('echo mine > b.txt');
  const id = await run('echo agent > b.txt');
  const { entry } = await land(id);
  await worktrees.forget(id, env);
  store.runs.remove(store.runs.get(id));
  await clean();
  stored('prune');

  const directory = join(home.path, 'before');
  await patches.landing.history.copyReplaced({ entry, directory }, env);
  await undoEntry(entry);
  expect([listing(directory), read('b.txt')]).toEqual([{ 'b.txt': 'file mine\n' }, 'mine\n']);
  const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 8 * 86_400_000);
  onTestFinished(() => now.mockRestore());
  await clean();
  expect([patches.landing.history.entries({ limit: 9 }), listing(store.paths.repositories)]).toEqual([[], {}]);
});

test('after a part, a redo and an undo, the patch still has all the work', async () => {
  const { sh, run, turn, apply, undo, edits, repo, patches, env } = project();
  const id = await run(`echo new > new.txt; ${change('line 12', 'agent')}`);
  await apply(id, { paths: ['new.txt'] });
  sh(change('line 12', 'mine'));
  expect(await patches.forecast.conflicts(id, env)).toEqual([
    { path: 'a.txt', hunks: [{ line: 12, yours: ['mine'], agents: ['agent'] }] },
  ]);
  await patches.redo(id, env);
  expect((await patches.redo(id, env)).instructions).toContain('a.txt');
  await apply(await turn(id, "perl -ni -e 'print unless /^[<=>]{7}/' a.txt"));
  await undo(id);
  expect([Object.keys(listing(repo)), edits()]).toEqual([['a.txt', 'b.txt'], ['mine']]);
  await apply(id);
  expect([listing(repo)['new.txt'], edits()]).toEqual(['file new\n', ['mine', 'agent']]);
});

test('an apply that was restored away does not hold up the undo of the one after a redo', async () => {
  const { sh, run, turn, apply, undo, edits, patchOf, patches, env } = project();
  const id = await run(change('line 3', 'agent'));
  await apply(id);
  sh('git restore a.txt');
  await patchOf(id);
  sh(change('line 3', 'mine'));
  await patches.redo(id, env);
  await apply(await turn(id, `git restore -s HEAD a.txt; ${change('mine', 'both')}`));
  await undo(id);
  expect([edits(), (await patchOf(id)).state]).toEqual([['mine'], 'pending']);
});

test('a patch that was committed, undone and redone can be applied again', async () => {
  const { sh, run, apply, undo, read, patches, env } = project();
  const id = await run('echo new > new.txt');
  await apply(id);
  sh('git add -A; git commit -qm take');
  await undo(id);
  await patches.redo(id, env);
  await apply(id);
  expect(read('new.txt')).toBe('new\n');
});

test('an undo on another branch refuses, and the patch is shown where it is', async () => {
  const { sh, run, apply, undo, edits, patchOf } = project();
  const id = await run(change('line 5', 'agent'));
  await apply(id);
  sh('git branch other; git commit -qam take; git switch -q other');
  await expect(undo(id)).rejects.toThrow('is not in the files');
  expect(await patchOf(id)).toMatchObject({ state: 'branched', branch: 'main' });
  sh('git switch -q main');
  expect((await patchOf(id)).state).toBe('applied');
  await undo(id);
  expect(edits()).toEqual([]);
});

test('what was cleaned or restored away is pending again, and comes with the next apply', async () => {
  const { sh, run, turn, apply, repo, edits, patchOf } = project();
  const id = await run(`echo 1 > first; ${change('line 1', 'one')}`);
  await apply(id);
  sh('git clean -fq; git commit -qam one');
  expect(await patchOf(id)).toMatchObject({ state: 'pending', partlyApplied: true });
  await apply(await turn(id, `echo 2 > second; ${change('one', 'two')}`));
  expect(Object.keys(listing(repo))).toEqual(['a.txt', 'b.txt', 'first', 'second']);
  sh('git restore .');
  await apply(id);
  sh(change('two', 'tuned'));
  expect([edits(), (await patchOf(id)).state]).toEqual([['tuned'], 'applied']);
});

test('a file that is older than the apply has none of it, even where it conflicts', async () => {
  const { sh, run, apply, patchOf } = project();
  sh('git switch -qc other; echo other > b.txt; git commit -qam other; git switch -q main; echo mine > b.txt');
  const id = await run('echo agent > b.txt');
  await apply(id);
  for (const step of ['git restore .', 'git switch -q other']) {
    sh(step);
    expect((await patchOf(id)).state).toBe('pending');
    sh('git switch -q main; echo agent > b.txt');
    expect((await patchOf(id)).state).toBe('applied');
    sh('git restore .');
  }
});

test('a landing is undone whole or not at all, and nothing else with it', async () => {
  const { sh, run, turn, apply, land, undoEntry, repo, patches, stateOf } = project();
  const ids = [await run('echo 1 > early; echo 1 > one'), await run('echo 2 > two')];
  await apply(ids[0], { paths: ['early'] });
  const before = listing(repo);
  const { entry } = await land(ids);
  await turn(ids[1], 'echo 3 >> two');
  sh('echo edited > one');
  await expect(undoEntry(entry)).rejects.toMatchObject({ code: 'patch_conflict' });
  expect(listing(repo)).toHaveProperty('two');
  sh('echo 1 > one');
  await undoEntry(entry);
  expect([listing(repo), ids.map(stateOf)]).toEqual([before, ['pending', 'pending']]);
  expect(patches.landing.history.entries({ project: repo, limit: 9 })).toMatchObject([
    { entry, ids, undone: true },
    { ids: [ids[0]], undone: false },
  ]);
  expect(patches.discard(ids[0])).toMatchObject({ state: 'discarded', partlyApplied: true });
});

test.for([
  ['binary', String.raw`printf 'agent\0' > b.txt`, String.raw`printf 'mine\0' > b.txt`, 'file agent\0'],
  ['deleted', 'rm b.txt', 'echo mine > b.txt; git commit -qam mine', undefined],
])('a conflict over a %s file outlasts a redo that the agent ignores', async ([, work, mine, chosen]) => {
  const { sh, run, turn, apply, repo, patches, env } = project();
  const id = await run(work);
  sh(mine);
  await patches.redo(id, env);
  expect((await apply(await turn(id, 'true'))).rejected).toEqual([{ id, reason: 'conflict', files: ['b.txt'] }]);
  expect((await patches.redo(id, env)).conflicts).toEqual(['b.txt']);
  await apply(id, { paths: ['b.txt'] });
  expect(listing(repo)['b.txt']).toBe(chosen);
});

test("since a look before a redo, only the agent's changes are new", async () => {
  const { sh, run, turn, files, patches, env } = project();
  const id = await run('echo agent >> b.txt');
  const { to: look } = await files(id);
  sh('echo mine > mine.txt');
  await patches.redo(id, env);
  await turn(id, 'echo more > more.txt');
  expect((await files(id, look)).files.map(({ path }) => path)).toEqual(['more.txt']);
});

test('applied hunks are marked, and a revised one takes the place of its first version', async () => {
  const { run, turn, apply, files, edits, hunksOf } = project();
  const id = await run([1, 15, 30].map((line) => change(`line ${line}`, `new ${line}`)).join(';'));
  const take = async (indexes) => apply(id, { version: (await files(id)).to, hunks: [{ path: 'a.txt', indexes }] });
  const marks = async () => (await hunksOf(id)).map(({ applied }) => applied);
  await take([0, 1]);
  expect(await marks()).toEqual([true, true, undefined]);
  await turn(id, change('new 15', 'revised'));
  expect(await marks()).toEqual([true, undefined, undefined]);
  await take([1]);
  expect(edits()).toEqual(['new 1', 'revised']);
});

test.for(['apply', 'undo'])('work that the agent has taken back is taken out by %s', async (way) => {
  const shop = project();
  const before = listing(shop.repo);
  const id = await shop.run('echo new > new.txt');
  await shop.apply(id);
  await shop.turn(id, 'rm new.txt');
  expect(await shop.patchOf(id)).toMatchObject({ files: 0, state: 'pending', partlyApplied: true });
  await shop[way](id);
  expect([listing(shop.repo), await shop.patchOf(id)]).toEqual([before, null]);
});

test('a patch is on a branch for as long as that has it, and applied once it is merged', async () => {
  const { sh, run, apply, patchOf } = project();
  const id = await run('echo agent >> b.txt');
  await apply(id, { branch: 'fix' });
  expect(await patchOf(id)).toMatchObject({ state: 'branched', branch: 'fix' });
  sh('git tag kept fix; git branch -qD fix');
  expect((await patchOf(id)).state).toBe('pending');
  sh('git merge -q kept');
  expect((await patchOf(id)).state).toBe('applied');
});

test('a patch that was committed, undone and restored by git is applied', async () => {
  const { sh, run, apply, undo, patchOf } = project();
  const id = await run(change('line 2', 'agent'));
  await apply(id);
  sh('git commit -qam taken');
  await undo(id);
  sh('git restore .');
  expect(await patchOf(id)).toMatchObject({ state: 'applied' });
});
