// zsw 2.3 kept its refs and registered its worktrees in the user's repository. Every step here can be taken twice,
// and nothing leaves that repository before it is safe in zsw's own.
import { cpSync, existsSync, lstatSync, readdirSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Environment, ZswError } from '../contract/index.ts';
import { type Checkout, gitIn, headOf } from '../git/checkout.ts';
import { toGitPath } from '../git/paths.ts';
import { pinsFor, writePins } from '../git/pins.ts';
import { linkToGitFolder, writeGitFolders } from '../machines/local/workspaces/git-folders.ts';
import { NO_OWN_REFS, type OwnRefs } from '../machines/local/workspaces/refs.ts';
import { submoduleFolderOf } from '../machines/local/workspaces/submodules.ts';
import type { Store } from '../store/index.ts';
import { type LinkedWorktree, SharedGit } from '../store/shared-git.ts';
import type { WorktreeRow } from '../store/worktrees.ts';
import { readTextIfPresent } from '../system/files.ts';
import { SharedReads } from '../system/turns.ts';
import type { PatchRecord, PatchRecords } from './records.ts';
import type { Pool } from './worktrees/pool.ts';

/** The rest of a linked worktree's git folder is the run's: its index, its reflog, a half-done rebase. */
const NOT_CARRIED = /^(commondir|gitdir|locked|HEAD|reftable|config|config\.worktree|hooks|info|objects|.*\.lock)$/;

const submodulesBeside = ({ root }: LinkedWorktree): string => `${root}.submodules`;

/** After `git worktree prune`, the same git folder may belong to another worktree. */
function isRegistered({ root, gitDir }: LinkedWorktree): boolean {
  const link = readTextIfPresent(join(gitDir, 'gitdir'));
  return link !== null && resolve(gitDir, link.trim()) === join(root, '.git');
}

/** The agent may have removed a submodule, or put a link or a repository of its own in its place. */
const isLinked = ({ root }: Checkout): boolean =>
  existsSync(join(root, '.git')) && realpathSync(root) === root && lstatSync(join(root, '.git')).isFile();

function unregister(worktree: LinkedWorktree): void {
  const { gitDir } = worktree;
  // As a host leaves it that dies while removing it. Git locks one that it is still making.
  const isUnlinked = !readTextIfPresent(join(gitDir, 'gitdir')) && !existsSync(join(gitDir, 'locked'));
  if (isRegistered(worktree) || isUnlinked) rmSync(gitDir, { recursive: true, force: true });
  if (existsSync(dirname(gitDir)) && readdirSync(dirname(gitDir)).length === 0) rmdirSync(dirname(gitDir));
}

async function positionOf(worktree: Checkout, env: Environment): Promise<{ head: string | undefined; own: OwnRefs }> {
  const head = await headOf(worktree, env);
  const { text } = await gitIn(worktree, env, ['symbolic-ref', '--quiet', 'HEAD'], { exitCodes: [0, 1] });
  return { head: head?.commit, own: { ...NO_OWN_REFS, branch: toGitPath(text) || null } };
}

/** Moves what 2.3 left out of users' repositories. */
export class Migration {
  readonly #store: Store;
  readonly #left: SharedGit;
  readonly #records: PatchRecords;
  readonly #pool: Pool;
  readonly #passes = new SharedReads<void>();

  constructor(store: Store, records: PatchRecords, pool: Pool) {
    this.#store = store;
    this.#left = new SharedGit(store.database);
    this.#records = records;
    this.#pool = pool;
  }

  /** Does all that can be done now. A repository that is away, or that git fails in, waits for the next call. */
  async advance(env: Environment): Promise<void> {
    if (this.#left.pinned().length + this.#left.worktrees().length === 0) return;
    await this.#passes.read('', async () => {
      for (const worktree of this.#left.worktrees()) await this.#moveWorktree(worktree, env).catch(console.error);
      for (const folder of this.#left.pinned().filter(existsSync))
        await this.#movePins(folder, env).catch(console.error);
    });
  }

  /** Throws if the run has work in a worktree that could not be moved yet. */
  assertMoved(runId: string): void {
    const root = this.#pool.pathOf(runId);
    const waiting = this.#left.worktrees().find((each) => each.root === root && each.state === 'in-use');
    if (!waiting) return;
    throw new ZswError(
      'not_a_repository',
      `The work of ${runId} is in ${root}, which needs the repository at ${waiting.commonDir}.`,
      `Put that back, or see in ${this.#store.paths.hostLog} why it cannot be read. \`zsw delete --force --id ${runId}\` removes the work.`,
    );
  }

  /** Lets the run's worktree go, even while its repository is away. */
  abandon(runId: string): void {
    this.#left.abandonWorktree(this.#pool.pathOf(runId));
  }

  /** The refs of other runs stay: they belong to another data folder. */
  async #movePins(commonDir: string, env: Environment): Promise<void> {
    const repository = this.#records.repositories.open(commonDir, env);
    const users = { root: repository.scratch, gitDir: commonDir, commonDir };
    const { text } = await gitIn(users, env, ['for-each-ref', '--format=%(refname) %(objectname)', 'refs/zsw/']);
    const refs = Map.groupBy(text.matchAll(/^refs\/zsw\/([^/]+)\/(\S+) (\w+)$/gm), ([, runId]) => runId);
    await repository.keepBorrowed();
    const deletions: string[] = [];
    for (const runId of this.#left.runsPinnedIn(commonDir)) {
      const pins = (refs.get(runId) ?? []).map(([, , name = '', id = '']): [string, string] => [name, id]);
      deletions.push(...pins.map(([name]) => `delete refs/zsw/${runId}/${name}\n`));
      const record = this.#records.find(runId);
      if (!record) continue;
      const present = pins.length > 0 ? [] : (await repository.typesOf([record.base.head, record.base.tree])).keys();
      // By id too, since the run may have had a turn, and new pins of these names, while a deletion kept failing.
      const named = pins.filter(([name]) => !existsSync(join(repository.gitDir, 'refs/zsw', runId, name)));
      const ids = pinsFor([...present, ...pins.map(([, id]) => id)]);
      writePins(repository.gitDir, runId, { ...Object.fromEntries(named), ...ids });
    }
    await gitIn(users, env, ['update-ref', '--stdin'], { input: deletions.join('') });
    this.#left.removePinsIn(commonDir);
  }

  async #moveWorktree(old: LinkedWorktree, env: Environment): Promise<void> {
    const runId = basename(old.root);
    const record = old.state === 'in-use' && existsSync(old.root) && this.#records.find(runId);
    if (!record) {
      this.#left.abandonWorktree(old.root);
      // The run may have been given a new one at that path, while the repository was away.
      if (!this.#pool.has(runId)) this.#pool.throwAway(old.root);
    }
    if (!existsSync(old.commonDir)) return;
    if (record) {
      linkToGitFolder(this.#pool.inUse(runId) ?? (await this.#convert(old, record, env)));
      const { submodules } = this.#records.get(runId).furnishings;
      for (const { checkout } of submodules) if (isLinked(checkout)) linkToGitFolder(checkout);
    }
    this.#pool.throwAway(submodulesBeside(old));
    unregister(old);
    this.#left.removeWorktree(old.root);
  }

  /** Gives it git folders of its own, with copies of all that its old ones held. */
  async #convert(old: LinkedWorktree, record: PatchRecord, env: Environment): Promise<WorktreeRow> {
    const runId = basename(old.root);
    const repository = this.#records.repository(record.project, env);
    const hasGitFolder = isRegistered(old);
    const { head = (record.result ?? record.base).head, own = NO_OWN_REFS } = hasGitFolder
      ? await positionOf(old, env)
      : {};
    await repository.pin(runId, pinsFor([head]));
    const draft = this.#pool.draft(runId, record.project, record.checkout.root);
    const workspace = await writeGitFolders(draft, repository, head, own);
    const copy = (from: string, to: string): void =>
      cpSync(from, to, { recursive: true, force: false, preserveTimestamps: true, verbatimSymlinks: true });
    if (!hasGitFolder) await repository.gitIn(workspace, ['read-tree', head]);
    for (const name of hasGitFolder ? readdirSync(old.gitDir) : []) {
      if (!NOT_CARRIED.test(name)) copy(join(old.gitDir, name), join(workspace.gitDir, name));
    }
    if (existsSync(submodulesBeside(old))) copy(submodulesBeside(old), submoduleFolderOf(workspace));
    const submodules = record.furnishings.submodules.map((submodule) => {
      const gitDir = join(submoduleFolderOf(workspace), basename(submodule.checkout.gitDir));
      return { ...submodule, checkout: { ...submodule.checkout, gitDir, commonDir: gitDir } };
    });
    return this.#store.database.durableTransaction(() => {
      this.#records.update(runId, { furnishings: { ...record.furnishings, submodules } });
      return this.#pool.update({ ...workspace, state: 'in-use', converts: old.converts });
    });
  }
}
