import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { redactorFor } from '../access/index.ts';
import { type Acceptance, type Environment, isLive, type PatchSummary, ZswError } from '../contract/index.ts';
import type { Checkout } from '../git/checkout.ts';
import { patchOf, type SizedFile, withSizes } from '../git/diff-stats.ts';
import type { GitPath } from '../git/paths.ts';
import { pinsFor, removePins, writePins } from '../git/pins.ts';
import { Repositories } from '../git/repositories.ts';
import type { Repository } from '../git/repository.ts';
import { type OwnRefs, tipsOf } from '../machines/local/workspaces/refs.ts';
import type { Store } from '../store/index.ts';
import { isInForce, Ledger, type LedgerRow } from '../store/ledger.ts';
import { replaceFile } from '../system/files.ts';
import { isWorkspace } from '../system/workspace.ts';
import { UnfilteredFiles } from './unfiltered.ts';
import type { Furnishings } from './worktrees/work.ts';

/** Files as they were, or are to be: a commit for HEAD, and the tree that is on disk. */
export interface State {
  head: string;
  tree: string;
  /** The tree is known to be the commit's own, which saves asking git. */
  isCommitted?: boolean;
  /** The files are whatever git makes of the commit, which `tree` may hold unconverted. */
  isAsCheckedOut?: boolean;
  /** The run's own branches, tags and stash. */
  refs?: OwnRefs;
}

export interface WorktreePlan {
  /** Where the patch is to go. For an agent of an isolated workflow, that is the workflow's worktree. */
  checkout: Checkout;
  /** The user's own checkout, which has the project's settings and its ignored files. */
  project: Checkout;
  /** From the top of the checkout to where the run works. */
  subfolder: string;
  base: State;
  /** The commit that was made to hold the checkout's uncommitted work, if it had any. */
  uncommittedIn: string | null;
  /** What the user gave as `--base`. */
  baseRef?: string;
  converts: boolean;
  nested: GitPath[];
}

/** What the ledger, the files and the branches said of a patch when they were last looked at. */
export interface Standing {
  /** The base with as much of the patch as the checkout has. What is pending leads from here to the result. */
  applied: string;
  /** The result, if `branch` has all of it. */
  branched: string | null;
  branch?: string;
}

export interface PatchRecord extends WorktreePlan, Standing {
  furnishings: Furnishings;
  /** Null until the first capture. */
  result: State | null;
  stats: Pick<PatchSummary, 'files' | 'added' | 'removed'> | null;
  /** The base with what was applied before the run had this base, or before there was a ledger. */
  carried?: string;
  /** The last commit that `--branch` made of a whole result. 2.3 noted only the result. */
  commit?: { id?: string; branch?: string; result: string };
  /** The result when it was discarded. A later result is pending again. */
  discarded: string | null;
  accepted?: Acceptance | null;
  /** Nested repositories and unreadable folders, with work that a patch cannot hold. The worktree is kept for them. */
  uncaptured: GitPath[];
  /** Files that a redo left conflict markers in. */
  conflicts: GitPath[];
  /** The result as the last redo left it. Its `unmarked` conflicts, which can have no markers, stand while it does. */
  redone?: { tree: string; unmarked: GitPath[] };
  /** What each redo brought in from the checkout, as two trees. */
  moves?: [string, string][];
}

type CapturedRecord = PatchRecord & { result: State };

const FIELD = 'patch';
const LISTING_FIELD = 'patch listing';
/** Git opens every file to list a patch. From this many, that takes long enough to be felt, so the list is stored. */
const LISTED_FROM_FILES = 200;
/** How long what an apply replaced can be had after its run is deleted. */
const REPLACED_KEPT_MS = 7 * 86_400_000;
const NO_STATS = { files: 0, added: 0, removed: 0 };
const SEARCHED_BYTES = 256 * 1024;

const noChanges = (runId: string): ZswError =>
  new ZswError('no_patch', `${runId} changed no files.`, `See what it did: \`zsw logs --id ${runId}\`.`);

const pinsOfDeleted = (runId: string): string => `deleted-${runId}`;

function stateOf(record: PatchRecord): Pick<PatchSummary, 'state' | 'partlyApplied' | 'branch'> {
  const { base, result, applied, branched, branch, discarded } = record;
  if (result?.tree === applied) return { state: 'applied' };
  const part = applied === base.tree ? {} : ({ partlyApplied: true } as const);
  if (result?.tree === discarded) return { state: 'discarded', ...part };
  return result?.tree === branched ? { state: 'branched', branch, ...part } : { state: 'pending', ...part };
}

function markOf({ accepted, base, result }: PatchRecord): Pick<PatchSummary, 'accepted'> | null {
  if (accepted?.from !== base.tree || accepted.to !== result?.tree) return null;
  return { accepted: accepted.paths || accepted.hunks ? 'part' : 'whole' };
}

/** What zsw knows of each isolated run's patch. `run.patch` is derived from it here, and nowhere else. */
export class PatchRecords {
  /** For temporary indexes. Emptied when the host starts. */
  readonly scratch: string;
  readonly unfiltered: UnfilteredFiles;
  readonly repositories: Repositories;
  readonly ledger: Ledger;
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
    this.ledger = new Ledger(store.database);
    this.scratch = join(store.paths.state, 'scratch');
    this.unfiltered = new UnfilteredFiles(join(store.paths.state, 'unfiltered'));
    this.repositories = new Repositories(store.paths.repositories, this.scratch);
  }

  /** zsw's repository for the project that this checkout or workspace belongs to. */
  repository(checkout: Checkout, env: Environment): Repository {
    return this.repositories.open((isWorkspace(checkout) ? checkout.project : checkout).commonDir, env);
  }

  /** The plan's making must have begun with `repositories.starting`. */
  create(runId: string, plan: WorktreePlan): void {
    const { project, base } = plan;
    writePins(this.repositories.pathOf(project.commonDir), runId, pinsFor([base.head, base.tree]));
    this.repositories.started(project.commonDir);
    const record: PatchRecord = {
      ...plan,
      furnishings: { submodules: [] },
      result: null,
      stats: null,
      applied: plan.base.tree,
      branched: null,
      discarded: null,
      uncaptured: [],
      conflicts: [],
    };
    this.#store.runs.setField(runId, FIELD, record);
  }

  find(runId: string): PatchRecord | null {
    return this.#store.runs.field(runId, FIELD);
  }

  get(runId: string): PatchRecord {
    const record = this.find(runId);
    if (record) return record;
    const { patch } = this.#store.runs.get(runId);
    throw patch
      ? new ZswError(
          'no_patch',
          `${runId} was imported with only a patch file.`,
          `Run \`zsw relocate --id ${runId}\` in your checkout first.`,
        )
      : new ZswError(
          'no_patch',
          `${runId} had no worktree, so it has no patch: any changes are in its directory.`,
          'Start a run with --worktree to get a patch.',
        );
  }

  /** Throws `no_patch` unless a turn has ended. */
  captured(runId: string): CapturedRecord {
    const record = this.get(runId);
    if (record.result) return { ...record, result: record.result };
    throw isLive(this.#store.runs.get(runId).status)
      ? new ZswError('no_patch', `${runId} has no patch yet.`, `Wait for it: \`zsw wait --id ${runId}\`.`)
      : noChanges(runId);
  }

  /** Throws `no_patch` unless the run has changed something. */
  summary(runId: string): PatchSummary {
    const { patch } = this.#store.runs.get(runId);
    if (patch) return patch;
    this.captured(runId);
    throw noChanges(runId);
  }

  /** The run's writes to the checkout that have not been wholly undone, oldest first. */
  applications(runId: string): LedgerRow[] {
    return this.ledger.of(runId).filter(isInForce);
  }

  /** Call before a deleted run's pins go. What its applies replaced in the user's checkout is kept for some days. */
  async retire(runId: string): Promise<void> {
    const project = this.find(runId)?.project;
    const rows = this.ledger.of(runId);
    const kept = rows.filter((row) => project && isInForce(row) && !row.isNested);
    for (const row of rows) if (!kept.includes(row)) this.ledger.remove(row);
    if (!project || kept.length === 0) return this.unfiltered.forget(runId);
    const trees = kept.flatMap(({ before, after }) => [before, after]);
    writePins(this.repositories.pathOf(project.commonDir), pinsOfDeleted(runId), pinsFor(trees));
    for (const row of kept) this.ledger.update(row, { deleted: { at: Date.now(), project } });
  }

  /** Lets go of what {@link retire} has kept for long enough. */
  async expire(): Promise<void> {
    for (const row of this.ledger.deletedBefore(Date.now() - REPLACED_KEPT_MS)) {
      if (!row.deleted || this.find(row.runId)) continue;
      removePins(this.repositories.pathOf(row.deleted.project.commonDir), pinsOfDeleted(row.runId));
      await this.unfiltered.forget(row.runId);
      this.ledger.remove(row);
    }
  }

  /** The files between two trees, if these are the ends of the run's patch and it is a large one. */
  listing(runId: string, from: string, to: string): SizedFile[] | null {
    const listing = this.#store.runs.field<{ from: string; to: string; files: SizedFile[] }>(runId, LISTING_FIELD);
    return listing?.from === from && listing.to === to ? listing.files : null;
  }

  update(runId: string, changes: Partial<PatchRecord>): void {
    const { runs, database, paths } = this.#store;
    const record = { ...this.get(runId), ...changes };
    // An agent that has taken back all its work still has something to apply: the removal of what was applied.
    const stats = record.stats ?? (record.result && record.applied !== record.base.tree ? NO_STATS : null);
    const patch = stats && { file: paths.patchFile(runId), ...stats, ...markOf(record), ...stateOf(record) };
    database.transaction(() => {
      runs.setField(runId, FIELD, record);
      runs.update(runId, { patch });
    });
  }

  /** Makes a result permanent: first its refs, then its patch file, then the record that points at both. */
  async saveResult(
    runId: string,
    repository: Repository,
    changes: Partial<PatchRecord> & Pick<CapturedRecord, 'base' | 'result'>,
  ): Promise<void> {
    const { base, result } = changes;
    const pin = async (): Promise<void> => {
      const baseCommit = base.isCommitted
        ? base.head
        : await repository.commit(base.tree, [base.head], `Base of ${runId}`);
      const isUnchanged = result.tree === base.tree && result.head === base.head;
      const resultCommit = isUnchanged
        ? baseCommit
        : await repository.commit(result.tree, [baseCommit, result.head], `Result of ${runId}`);
      await repository.pin(runId, {
        base: baseCommit,
        result: resultCommit,
        ...pinsFor(result.refs ? tipsOf(result.refs) : []),
      });
    };
    const [{ files, bytes }] = await Promise.all([patchOf(repository, base.tree, result.tree), pin()]);
    const total = (count: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[count], 0);
    const stats = files.length > 0 ? { files: files.length, added: total('added'), removed: total('removed') } : null;
    if (files.length >= LISTED_FROM_FILES) {
      const listing = { from: base.tree, to: result.tree, files: await withSizes(repository, files) };
      this.#store.runs.setField(runId, LISTING_FIELD, listing);
    }
    const file = this.#store.paths.patchFile(runId);
    if (stats || this.applications(runId).length > 0) replaceFile(file, bytes);
    else rmSync(file, { force: true });
    const text = bytes.toString('utf8', 0, SEARCHED_BYTES);
    this.#store.search.index(
      runId,
      'patch',
      text && redactorFor(repository.env, this.get(runId).project.root).text(text),
    );
    this.update(runId, { ...changes, stats });
  }
}
