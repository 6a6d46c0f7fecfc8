// A worktree holds the user's uncommitted work as a commit. An agent that resets, cleans or starts a branch from main
// drops it without meaning to, and its patch then reads as a wish to remove that work.
import { basename } from 'node:path';
import { filteredAmong } from '../../git/conversions.ts';
import { diffStats, type FileStats, namesOf } from '../../git/diff-stats.ts';
import { isRegular, MODES, parseChanges, pathsOf, type TreeEntry } from '../../git/entries.ts';
import { withFilesOf } from '../../git/merges.ts';
import { displayPath, type GitPath } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import type { PatchRecord, PatchRecords } from '../records.ts';

export interface Spared {
  /** The version, with the user's work put back in. */
  tree: string;
  leftOut: GitPath[];
  /** Of those, the files in which the agent wrote over that work without having it. The tree has their markers. */
  conflicts: GitPath[];
}

/** What was uncommitted in the user's checkout when a run started. */
export class UncommittedWork {
  readonly #records: PatchRecords;
  readonly #repository: Repository;
  readonly #runId: string;
  readonly #record: PatchRecord;

  constructor(records: PatchRecords, repository: Repository, runId: string) {
    this.#records = records;
    this.#repository = repository;
    this.#runId = runId;
    this.#record = records.get(runId);
  }

  /** Spares all of it but the files that the user has picked by name, now or in what is applied already. */
  async spare(version: string, applied: string, picked: string[] = []): Promise<Spared> {
    const repository = this.#repository;
    const base = this.#record.base.tree;
    const committed = await this.#committedForms(version);
    const whole = { tree: version, leftOut: [], conflicts: [] };
    if (committed.size === 0) return whole;
    const without = await repository.edit(base, [...committed]);
    const [now, earlier, redone, pending] = await Promise.all([
      this.#fateIn(version, without, committed),
      this.#fateIn(applied, without, committed),
      // A redo has spared what it had to, so what it left is meant.
      this.#fateIn(this.#record.redone?.tree ?? base, without, committed),
      repository.changes(applied, version).then((changes) => new Set(pathsOf(changes))),
    ]);
    const suspects = [...now.rewritten, ...now.renamed].filter(({ path, oldPath }) => pending.has(oldPath ?? path));
    const blind = suspects.length > 0 && (await this.#hasLeftItsCommit()) ? suspects : [];
    const passed = new Set([...picked, ...[...earlier.dropped, ...redone.dropped].flatMap(namesOf).map(displayPath)]);
    const unasked = [...now.dropped.filter(({ path }) => pending.has(path)), ...blind].filter(
      (file) => !namesOf(file).some((name) => passed.has(displayPath(name))),
    );
    if (unasked.length === 0) return whole;
    const made = await this.#madeByWorkflow(committed);
    const users = new Set(unasked.filter(({ path, before }) => made.get(path) !== before.id).flatMap(namesOf));
    const both = await repository.merge(without, base, version);
    const conflicts = pathsOf(blind).filter((path) => users.has(path) && both.conflicts.includes(path));
    const isMerged = (path: GitPath): boolean => !both.conflicts.includes(path) || conflicts.includes(path);
    const merged = await withFilesOf(repository, version, both.tree, (path) => users.has(path) && isMerged(path));
    const tree = await withFilesOf(repository, merged, applied, (path) => users.has(path) && !isMerged(path));
    return { tree, conflicts, leftOut: pathsOf(await repository.changes(tree, version)) };
  }

  /** Whether the agent's history no longer has the commit that its worktree started from. */
  async #hasLeftItsCommit(): Promise<boolean> {
    const { base, result } = this.#record;
    const args = ['merge-base', '--is-ancestor', base.head, (result ?? base).head];
    return (await this.#repository.git(args, { exitCodes: [0, 1] })).exitCode === 1;
  }

  /** For each uncommitted file that the version changes, what checking out its commit would give. */
  async #committedForms(version: string): Promise<Map<GitPath, TreeEntry>> {
    const repository = this.#repository;
    const { checkout, project, base, converts } = this.#record;
    // What is uncommitted in a workflow's worktree is the workflow's own.
    const outer = checkout.root === project.root ? this.#record : this.#records.find(basename(checkout.root));
    if (!outer?.uncommittedIn) return new Map();
    const [{ stdout }, changes] = await Promise.all([
      repository.git(['diff-tree', '-r', '-z', '--root', '--no-commit-id', outer.uncommittedIn]),
      repository.changes(base.tree, version),
    ]);
    const changed = new Set(pathsOf(changes));
    const forms = new Map(
      parseChanges(stdout).flatMap(({ path, before }) => (changed.has(path) ? [[path, before]] : [])),
    );
    if (!converts) return forms;
    const filtered = await filteredAmong(project, repository.env, [...forms.keys()]);
    for (const [path, entry] of forms) {
      if (!isRegular(entry) || filtered.has(path)) continue;
      const { stdout } = await repository.gitIn(project, [
        'cat-file',
        '--filters',
        `--path=${displayPath(path)}`,
        entry.id,
      ]);
      forms.set(path, { ...entry, id: await repository.writeBlob(stdout) });
    }
    return forms;
  }

  /**
   * A tree has dropped the user's work in a file if it deletes the file, or if taking that work out would change
   * nothing more. It has rewritten the work if that cannot be taken out. What reads as the rename of an untracked
   * file may be a new file that resembles it.
   */
  async #fateIn(
    tree: string,
    without: string,
    committed: Map<GitPath, TreeEntry>,
  ): Promise<Record<'dropped' | 'rewritten' | 'renamed', FileStats[]>> {
    const repository = this.#repository;
    const base = this.#record.base.tree;
    const files = (await diffStats(repository, base, tree)).filter(({ path, oldPath }) =>
      committed.has(oldPath ?? path),
    );
    if (files.length === 0) return { dropped: [], rewritten: [], renamed: [] };
    const takenOut = await repository.merge(base, tree, without);
    const holding = new Set([...takenOut.conflicts, ...pathsOf(await repository.changes(tree, takenOut.tree))]);
    const isDropped = (file: FileStats): boolean =>
      file.after.mode === MODES.absent || !namesOf(file).some((name) => holding.has(name));
    return {
      dropped: files.filter(isDropped),
      rewritten: files.filter((file) => !isDropped(file) && !file.oldPath && takenOut.conflicts.includes(file.path)),
      renamed: files.filter(({ oldPath }) => oldPath && committed.get(oldPath)?.mode === MODES.absent),
    };
  }

  /** By path, what the applies of the run's workflow have made of a committed or absent file, with no edit between. */
  async #madeByWorkflow(committed: Map<GitPath, TreeEntry>): Promise<Map<GitPath, string>> {
    const made = new Map<GitPath, string>();
    for (const application of this.#records.ledger.ofSiblings(this.#runId)) {
      for (const { path, before, after } of await this.#repository.changes(application.before, application.after)) {
        if ([made.get(path), committed.get(path)?.id].includes(before.id)) made.set(path, after.id);
      }
    }
    return made;
  }
}
