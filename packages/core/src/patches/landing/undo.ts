import { existsSync, readdirSync } from 'node:fs';
import { type CheckedInput, type Environment, type LedgerEntry, ZswError } from '../../contract/index.ts';
import type { Checkout } from '../../git/checkout.ts';
import { contentsOf } from '../../git/contents.ts';
import { displayPath } from '../../git/paths.ts';
import { assertPresent } from '../../git/repositories.ts';
import type { Repository } from '../../git/repository.ts';
import { writeContents } from '../../git/writing.ts';
import { type Application, isInForce, type LedgerRow } from '../../store/ledger.ts';
import { namePaths } from '../../system/name-paths.ts';
import type { PatchRecords } from '../records.ts';
import type { Worktrees } from '../worktrees/index.ts';
import { readStart } from '../worktrees/plan.ts';
import { Batch } from './batch.ts';
import { combine } from './combine.ts';
import { writtenVersions } from './standing.ts';
import type { TreeWriter } from './tree-writer.ts';
import { againIfSaved } from './writer.ts';

/** One entry of the ledger, or all that some runs have in it. */
export type UndoTarget = { entry: number } | { ids: string[] };

type Reversible = Pick<
  Application,
  'runId' | 'before' | 'after' | 'written' | 'folders' | 'permissions' | 'undone' | 'patch'
>;

/** Merges the reverse of each write, newest first, so that later edits survive. Gives those that were all there. */
async function reverse(
  repository: Repository,
  { root }: Checkout,
  files: string,
  writes: Reversible[],
  name: string,
  mayBeGone: (write: Reversible) => boolean,
) {
  const whole = new Set<Reversible>();
  let tree = files;
  for (const write of writes.toReversed()) {
    const reversal = { id: write.runId, from: write.after, to: write.before, conflicts: [] };
    const { tree: reversed, rejected } = await combine({ repository, tree, root }, [reversal]);
    if (rejected[0] && mayBeGone(write)) continue;
    if (rejected[0]) {
      throw new ZswError(
        'patch_conflict',
        `${name} cannot be taken out without losing later changes to ${namePaths(rejected[0].files)}, so nothing was written.`,
        'Undo or move those later changes first.',
      );
    }
    if ((await repository.merge(write.before, tree, write.after)).tree === tree) whole.add(write);
    tree = reversed;
  }
  if (tree === files && whole.size < writes.length) {
    const remedy = 'Switch to the branch that has it, or bring it back from the stash.';
    throw new ZswError('wrong_status', `${name} is not in the files as they are now, so nothing was written.`, remedy);
  }
  return { tree, whole };
}

/** Lists the ledger's entries, and gives back what they replaced. */
export class Undo {
  readonly #records: PatchRecords;
  readonly #worktrees: Worktrees;
  readonly #writer: TreeWriter;

  constructor(records: PatchRecords, worktrees: Worktrees, writer: TreeWriter) {
    this.#records = records;
    this.#worktrees = worktrees;
    this.#writer = writer;
  }

  entries({ entry, project, id, limit }: CheckedInput<'patches.ledger'>): LedgerEntry[] {
    const { ledger } = this.#records;
    return (entry ? [entry] : ledger.latest({ project, runId: id, limit })).flatMap((number) => {
      const rows = ledger.entry(number);
      if (!rows[0]) return [];
      return {
        entry: number,
        at: rows[0].at,
        root: this.checkoutOf({ entry: number }).root,
        ids: rows.map(({ runId }) => runId),
        undone: rows.every(({ undone }) => undone),
      };
    });
  }

  checkoutOf(target: UndoTarget): Checkout {
    const rows = 'entry' in target ? this.#rowsOf(target.entry) : [];
    const [id = ''] = 'ids' in target ? target.ids : rows.filter(({ deleted }) => !deleted).map(({ runId }) => runId);
    return (!id && rows[0]?.deleted?.project) || this.#worktrees.destinationOf(this.#records.get(id));
  }

  /** Whole or not at all. Call only in the checkout's turn. */
  async takeOut(target: UndoTarget, env: Environment): Promise<{ files: string[] }> {
    const { ledger } = this.#records;
    const checkout = this.checkoutOf(target);
    const repository = this.#repositoryOf(checkout, env);
    const all = 'entry' in target ? this.#rowsOf(target.entry) : target.ids.flatMap((id) => ledger.of(id));
    const rows = all.filter(isInForce).sort((a, b) => a.seq - b.seq);
    const writes: Reversible[] = rows.length === 0 && 'ids' in target ? this.#unrecorded(target.ids) : rows;
    const name = namePaths('ids' in target ? target.ids : all.map(({ runId }) => runId));
    if (writes.length === 0) {
      const remedy = 'Only `zsw apply` without --branch leaves something to undo.';
      throw new ZswError('wrong_status', `Nothing of ${name} is applied to the checkout.`, remedy);
    }
    const ids = [...new Set(writes.map(({ runId }) => runId))];
    const remaining = ids.filter((id) => this.#records.find(id));
    const written = writes.flatMap(({ written }) => written);
    const files = await againIfSaved(async () => {
      const from = (await readStart(repository, checkout, written)).base.tree;
      const { tree, whole } = await reverse(repository, checkout, from, writes, name, (write) =>
        this.#mayBeGone(write),
      );
      return this.#writer.write({ repository, checkout, ids }, { from, to: tree, side: 'replaced' }, writes, () => {
        for (const row of rows) ledger.update(row, { undone: whole.has(row) ? 'whole' : 'part' });
        for (const id of remaining) this.#rewind(id);
      });
    });
    const unsure = remaining.filter((id) => this.#records.applications(id).length > 0);
    if (unsure.length > 0) await new Batch(this.#records, this.#worktrees, unsure, env).read();
    return { files };
  }

  /** Copies out the files that an entry changed or deleted, as they were just before it. */
  async copyReplaced({ entry, directory }: CheckedInput<'patches.copyReplaced'>, env: Environment) {
    if (existsSync(directory) && readdirSync(directory).length > 0) {
      throw new ZswError('invalid_input', `${directory} is not empty.`, 'Give a new folder.');
    }
    const checkout = this.checkoutOf({ entry });
    const repository = this.#repositoryOf(checkout, env);
    const files = new Set<string>();
    // Newest first, so that what was there before the first patch is what stays.
    for (const { runId, before, after } of this.#rowsOf(entry).toReversed()) {
      const changes = await repository.changes(after, before);
      const unfiltered = await this.#records.unfiltered.read([runId], 'replaced', changes);
      const stored = changes.filter(({ path }) => !unfiltered.has(path));
      const contents = await contentsOf(
        repository,
        checkout,
        before,
        stored.map(({ path, after }) => [path, after]),
      );
      await writeContents(directory, [...contents, ...unfiltered]);
      for (const path of [...contents.keys(), ...unfiltered.keys()]) files.add(displayPath(path));
    }
    return { files: [...files].sort() };
  }

  #repositoryOf(checkout: Checkout, env: Environment): Repository {
    assertPresent(checkout.commonDir);
    return this.#records.repository(checkout, env);
  }

  #rowsOf(entry: number): LedgerRow[] {
    const rows = this.#records.ledger.entry(entry);
    if (rows.length > 0) return rows;
    throw new ZswError('invalid_input', `There is no entry ${entry}.`, 'Run `zsw undo --list` to see the entries.');
  }

  /** Patches that reached the files some other way: by a merged branch, or in the workflow that this one reuses. */
  #unrecorded(ids: string[]): Reversible[] {
    return ids.flatMap((runId) => {
      const { base, applied } = this.#records.get(runId);
      if (applied === base.tree) return [];
      return { runId, before: base.tree, after: applied, written: [], folders: [], permissions: [] };
    });
  }

  /** An undo has been over it, or a redo found none of the patch in the files and so carried nothing. */
  #mayBeGone({ runId, undone, patch }: Reversible): boolean {
    const record = this.#records.find(runId);
    return Boolean(undone || (record && patch && patch.base !== record.base.tree && !record.carried));
  }

  #rewind(id: string): void {
    const applications = this.#records.applications(id);
    const record = this.#records.get(id);
    const carried = applications.length > 0 ? record.carried : undefined;
    const wholes = applications.filter(({ undone }) => !undone);
    const applied = wholes.length > 0 ? writtenVersions(record, wholes).at(-1) : record.base.tree;
    this.#records.update(id, { carried, applied });
  }
}
