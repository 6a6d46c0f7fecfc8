import {
  type ApplyPreview,
  type Collisions,
  type Environment,
  type FileConflict,
  ZswError,
} from '../../contract/index.ts';
import { headOf } from '../../git/checkout.ts';
import { isRegular, pathsOf } from '../../git/entries.ts';
import { conflictHunksIn } from '../../git/merges.ts';
import { displayPath, foldersAbove, type GitPath } from '../../git/paths.ts';
import type { ProjectCommands } from '../commands.ts';
import type { PatchRecords } from '../records.ts';
import type { Worktrees } from '../worktrees/index.ts';
import { Batch } from './batch.ts';
import { candidateFor, type Offer } from './candidates.ts';
import type { Checks } from './checks.ts';
import { type Combination, combine, type Step } from './combine.ts';

/** Each costs a merge. A hundred patches that all change one file stay below it. */
const MAX_OVERLAPPING_PAIRS = 5000;
const MAX_CONFLICT_BYTES = 1024 ** 2;

/** Only two patches that touch the same path, or a path and a folder above it, can collide. */
function overlappingPairs(steps: Step[]): [Step, Step][] {
  const touches = steps.map((step) => {
    const paths = pathsOf(step.changes);
    return { step, paths: new Set(paths), reach: new Set([...paths, ...paths.flatMap(foldersAbove)]) };
  });
  return touches.flatMap((a, index) =>
    touches
      .slice(index + 1)
      .filter((b) => !a.paths.isDisjointFrom(b.reach) || !b.paths.isDisjointFrom(a.reach))
      .map((b): [Step, Step] => [a.step, b.step]),
  );
}

/** Says what applying would do, by the same merges and with nothing written. */
export class Forecast {
  readonly #records: PatchRecords;
  readonly #worktrees: Worktrees;
  readonly #checks: Checks;
  readonly #commands: ProjectCommands;

  constructor(records: PatchRecords, worktrees: Worktrees, checks: Checks, commands: ProjectCommands) {
    this.#records = records;
    this.#worktrees = worktrees;
    this.#checks = checks;
    this.#commands = commands;
  }

  async preview(id: string, env: Environment): Promise<ApplyPreview> {
    const batch = new Batch(this.#records, this.#worktrees, [id], env);
    const [live, { base }, head] = await Promise.all([
      this.#worktrees.look(id, env),
      batch.read(),
      headOf(batch.checkout, env),
    ]);
    const record = this.#records.get(id);
    const [outcome] = await this.#eachAlone(batch, base.tree, live ?? (record.result ?? record.base).tree);
    const rejection = outcome?.rejected[0] ?? null;
    const committed = head?.commit ?? (await batch.repository.emptyTree());
    const projectCheck = this.#commands.settingsOf(batch.project.root).check ?? null;
    return {
      rejection,
      uncommitted: (await batch.repository.changes(committed, base.head)).length,
      ...this.#checks.results.on(outcome && !rejection ? outcome.tree : null, projectCheck),
      projectCheck,
      canUndo: record.applied !== record.base.tree,
      leftOut: outcome?.steps[0]?.candidate.leftOut?.map(displayPath) ?? [],
    };
  }

  async conflicts(id: string, env: Environment): Promise<FileConflict[]> {
    const batch = new Batch(this.#records, this.#worktrees, [id], env);
    const { repository } = batch;
    const [live, { base }] = await Promise.all([this.#worktrees.look(id, env), batch.read()]);
    const [offer] = batch.offers(live ?? undefined);
    const candidate = await candidateFor(repository, offer as Offer);
    const merge = await repository.merge(candidate.from, base.tree, candidate.to);
    const paths = new Set([...candidate.conflicts, ...merge.conflicts]);
    const changes = await repository.changes(base.tree, merge.tree);
    const files = changes.filter(({ path, after }) => paths.has(path) && isRegular(after));
    const sizes = await repository.sizes(files.map(({ after }) => after.id));
    const shown = files.filter((_, index) => Number(sizes[index]) <= MAX_CONFLICT_BYTES);
    const blobs = await repository.readBlobs(shown.map(({ after }) => after.id));
    const texts = new Map(shown.map(({ path }, index) => [path, String(blobs[index])]));
    const isUnmarked = (path: GitPath) => candidate.conflicts.includes(path) && offer?.redone?.unmarked.includes(path);
    return [...paths].map((path) => ({
      path: displayPath(path),
      hunks: conflictHunksIn(texts.get(path) ?? ''),
      ...(isUnmarked(path) && { canBeChosen: true }),
    }));
  }

  async collisions(ids: string[], env: Environment): Promise<Collisions> {
    const collisions: Collisions = { withCheckout: [], pairs: [] };
    const byCheckout = Map.groupBy(ids, (id) => this.#worktrees.destinationOf(this.#records.get(id)).root);
    for (const group of byCheckout.values()) {
      const batch = new Batch(this.#records, this.#worktrees, group, env);
      const { tree } = (await batch.read()).base;
      const outcomes = await this.#eachAlone(batch, tree);
      collisions.withCheckout.push(...outcomes.flatMap(({ rejected }) => rejected));
      const pairs = overlappingPairs(outcomes.flatMap(({ steps }) => steps));
      if (pairs.length > MAX_OVERLAPPING_PAIRS) {
        const message = `More than ${MAX_OVERLAPPING_PAIRS} pairs of these patches change the same files.`;
        throw new ZswError('limit_exceeded', message, 'Choose fewer patches.');
      }
      for (const [a, b] of pairs) {
        const files = (await batch.repository.merge(tree, a.after, b.after)).conflicts.map(displayPath);
        if (files.length > 0) collisions.pairs.push({ ids: [a.candidate.id, b.candidate.id], files });
      }
    }
    return collisions;
  }

  async #eachAlone(batch: Batch, tree: string, version?: string): Promise<Combination[]> {
    const { repository, checkout } = batch;
    const outcomes: Combination[] = [];
    for (const offer of batch.offers(version)) {
      outcomes.push(await combine({ repository, tree, root: checkout.root }, [await candidateFor(repository, offer)]));
    }
    return outcomes;
  }
}
