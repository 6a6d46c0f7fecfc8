import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { newRunFields } from '../store/new-run.ts';
import { MIGRATIONS } from '../store/schema.ts';
import { dataPaths } from '../system/paths.ts';
import { openSqlite } from '../system/sqlite.ts';
import { workshop } from './test/workshop.ts';

const [ENDED, IDLE] = ['sa-0000000e', 'sa-0000000f'];
const LOOK =
  'git branch --show-current; git log --format=%s; git status --porcelain; cat lib/lib.txt; git -C lib status -s';

/** A data folder and a repository as 2.3 left them: an ended run's patch, a spare, and a conversation's worktree. */
function leftBy23({ home, repo, sh }, fate?) {
  const paths = dataPaths(home.env);
  const library = home.createRepo({ 'lib.txt': 'lib\n' }, 'library');
  const [idle, spare] = [IDLE, 'spare-1'].map((name) => join(paths.worktrees, name));
  mkdirSync(`${idle}.submodules`, { recursive: true });
  sh(`git -c protocol.file.allow=always submodule add -q ${library} lib; git commit -qm lib
    for each in ${idle} ${spare} ../users-own; do git worktree add -q --detach $each; done
    git update-ref refs/zsw/sa-of-another-folder/base HEAD; git update-ref refs/zsw/${ENDED}/base HEAD
    cd ${spare}; echo ended > e.txt; git add .; git commit -qm result; git update-ref refs/zsw/${ENDED}/result HEAD
    cd ${idle}; git clone -q --shared --separate-git-dir ${idle}.submodules/0 ${repo}/lib lib
    echo 1 > committed; git add .; git commit -qm mine; echo 2 > staged; git add .; echo 3 > loose`);
  const idOf = (name) => sh(`git rev-parse ${name}`).trim();
  const stateOf = (name) => ({ head: idOf(name), tree: idOf(`${name}^{tree}`) });
  const commonDir = join(repo, '.git');
  const project = { root: repo, gitDir: commonDir, commonDir };
  const gitDir = `${idle}.submodules/0`;
  const commit = sh('git rev-parse HEAD', library).trim();
  const submodules = [{ path: 'lib', checkout: { root: join(idle, 'lib'), gitDir, commonDir: gitDir }, commit }];
  const base = stateOf('HEAD');
  const plan = {
    checkout: project,
    project,
    subfolder: '',
    base,
    converts: false,
    nested: ['lib'],
    applied: base.tree,
  };
  const rest = { applications: [], uncaptured: [], conflicts: [], furnishings: { included: [], submodules } };
  const result = stateOf(`refs/zsw/${ENDED}/result`);
  const application = { before: base.tree, after: result.tree, written: ['e.txt'], folders: [], permissions: [] };
  const applied = {
    applied: { applied: result.tree, applications: [application] },
    part: { applied: idOf('HEAD~^{tree}') },
    branched: { branched: result.tree },
  }[fate];
  if (fate === 'applied') sh('echo ended > e.txt');
  if (fate === 'branched') sh(`git branch fix/e $(git commit-tree ${result.tree} -p HEAD -m e -m 'Zsw-Run: ${ENDED}')`);
  const stats = { files: 1, added: 1, removed: 0 };

  const database = openSqlite(paths.database);
  database.exec(`${MIGRATIONS.slice(0, 3).join('')} PRAGMA user_version = 3`);
  const insert = (into, ...values) =>
    database
      .prepare(`INSERT INTO ${into} VALUES (${values.map(() => '?')})`)
      .run(...values.map((value) => (typeof value === 'string' ? value : JSON.stringify(value))));
  for (const [id, status, patch] of [
    [ENDED, 'closed', { result, stats, ...applied }],
    [IDLE, 'idle', { result: null, stats: null }],
  ]) {
    const run = { ...newRunFields('task'), id, kind: 'agent', status, slug: 'edit', cwd: repo, project: repo };
    const summary = fate && patch.stats && { ...stats, state: fate === 'part' ? 'pending' : 'applied' };
    insert('runs (id, record)', id, {
      ...run,
      patch: summary ?? null,
      parentId: null,
      isolated: true,
      access: 'workspace',
    });
    insert('run_fields', id, 'patch', { ...plan, ...rest, ...patch });
  }
  for (const [root, state] of [
    [idle, 'in-use'],
    [spare, 'spare'],
  ]) {
    const gitDir = sh('git rev-parse --absolute-git-dir', root).trim();
    insert('worktrees', root, { root, gitDir, commonDir, state, converts: false, since: Date.now() });
  }
  database.close();
}

test('what 2.3 applied is in the ledger, follows the files, and can be undone', async () => {
  const { patches, env, sh, undo, apply, stateOf, repo } = workshop(undefined, (place) => leftBy23(place, 'applied'));
  await patches.recover(env);
  expect(patches.landing.history.entries({ project: repo, limit: 9 })).toMatchObject([{ entry: 1, ids: [ENDED] }]);
  for (const [step, state] of [
    ['git stash -uq', 'pending'],
    ['git stash pop -q', 'applied'],
  ]) {
    sh(step);
    await patches.refresh([ENDED], env);
    expect(stateOf(ENDED)).toBe(state);
  }
  expect([await undo(ENDED), stateOf(ENDED)]).toEqual([{ files: ['e.txt'] }, 'pending']);
  await apply(ENDED);
  expect(sh('cat e.txt')).toBe('ended\n');
});

test('what 2.3 applied in part says so', () => {
  const { store } = workshop(undefined, (place) => leftBy23(place, 'part'));
  expect(store.runs.get(ENDED).patch).toMatchObject({ state: 'pending', partlyApplied: true });
});

test('what 2.3 committed to a branch is on that branch, for as long as there is one', async () => {
  const { patches, env, sh, store } = workshop(undefined, (place) => leftBy23(place, 'branched'));
  await patches.recover(env);
  for (const [step, patch] of [
    ['true', { state: 'branched', branch: 'fix/e' }],
    ['git branch -D fix/e', { state: 'pending' }],
  ]) {
    sh(step);
    await patches.refresh([ENDED], env);
    expect(store.runs.get(ENDED).patch).toMatchObject(patch);
  }
});

function upgraded(change = '') {
  const shop = workshop(undefined, leftBy23);
  const idle = join(shop.store.paths.worktrees, IDLE);
  const before = shop.sh(`${change}\n${LOOK}`, idle);
  const recover = () => shop.patches.recover(shop.env);

  async function expectAllMoved() {
    const { sh, apply, read, worktrees, env, store, clean, files } = shop;
    expect(sh('git for-each-ref --format="%(refname)" refs/zsw; ls .git/worktrees')).toBe(
      'refs/zsw/sa-of-another-folder/base\nusers-own\n',
    );
    sh('git reflog expire --expire=now --all; git gc -q --prune=now');
    await clean();
    expect([readdirSync(store.paths.worktrees), readdirSync(store.paths.workspaces).length]).toEqual([[IDLE], 1]);
    expect(sh(LOOK, await shop.open(IDLE))).toBe(before);
    await worktrees.release(IDLE, env);
    expect((await files(IDLE)).files.map(({ path }) => path)).toEqual(['committed', 'loose', 'staged']);
    await apply([ENDED, IDLE]);
    expect([read('e.txt'), read('staged')]).toEqual(['ended\n', '2\n']);
  }
  return { ...shop, idle, recover, expectAllMoved };
}

function silenceLog() {
  const spy = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
}

test.for(['', 'git switch -qc topic'])("2.3's refs and worktrees leave the repository, whole: %s", async (change) => {
  const { recover, expectAllMoved } = upgraded(change);
  await recover();
  await expectAllMoved();
});

test('a host that dies at any write leaves the rest to the next', async () => {
  silenceLog();
  let deaths = 0;
  for (let hasDied = true; hasDied; deaths++) {
    const { store, recover, expectAllMoved } = upgraded();
    const write = store.database.run.bind(store.database);
    let writesLeft = deaths;
    const dying = vi.spyOn(store.database, 'run').mockImplementation((sql, ...values) => {
      if (/worktrees|shared_pins/.test(sql) && writesLeft-- <= 0) throw new Error('The host died.');
      return write(sql, ...values);
    });
    await recover();
    hasDied = writesLeft < 0;
    dying.mockRestore();
    await recover();
    await expectAllMoved();
  }
  expect(deaths).toBeGreaterThan(4);
});

test('a repository that is away keeps its work until it is back', async () => {
  const { repo, idle, recover, open, clean, expectAllMoved } = upgraded();
  renameSync(repo, `${repo}-away`);
  await recover();
  await clean();
  await expect(open(IDLE)).rejects.toMatchObject({ code: 'not_a_repository', message: expect.stringContaining(idle) });
  renameSync(`${repo}-away`, repo);
  await open(IDLE);
  await expectAllMoved();
});

test('a run that is deleted while its repository is away leaves nothing there either', async () => {
  const { repo, idle, recover, worktrees, env, store, sh } = upgraded();
  renameSync(repo, `${repo}-away`);
  for (const id of [ENDED, IDLE]) {
    await worktrees.forget(id, env);
    store.database.run('DELETE FROM runs WHERE id = ?', id);
  }
  expect(existsSync(idle)).toBe(false);
  renameSync(`${repo}-away`, repo);
  await recover();
  expect(sh(`git for-each-ref refs/zsw/${ENDED}; ls .git/worktrees`)).toBe('users-own\n');
});

test('a worktree that git has forgotten keeps its files', async () => {
  const { sh, recover, worktrees, env, files } = upgraded();
  sh(`rm -r .git/worktrees/${IDLE}`);
  await recover();
  await worktrees.release(IDLE, env);
  expect((await files(IDLE)).files.map(({ path }) => path)).toEqual(['committed', 'loose', 'staged']);
});
