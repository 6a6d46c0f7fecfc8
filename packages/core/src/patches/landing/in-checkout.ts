import { ZswError } from '../../contract/index.ts';
import { writtenBy } from '../../git/entries.ts';
import { displayPath, type GitPath } from '../../git/paths.ts';
import { namePaths } from '../../system/name-paths.ts';
import type { Application, PatchRecords, Surroundings } from '../records.ts';
import type { Side } from '../unfiltered.ts';
import type { Attempt } from './attempt.ts';
import type { Batch } from './batch.ts';
import { candidateFor } from './candidates.ts';
import { type Candidate, type Combination, combine, type Step } from './combine.ts';
import { replacementsFor, surroundingsOf } from './on-disk.ts';
import type { Writer } from './writer.ts';

/** A check vouches only for the tree that it saw, so it runs again if the checkout changed meanwhile. */
const MAX_CHECK_ROUNDS = 3;

/** Merges patches into the files of a checkout, and out again. Call only in that checkout's turn. */
export class CheckoutLanding {
  readonly #records: PatchRecords;
  readonly #writer: Writer;

  constructor(records: PatchRecords, writer: Writer) {
    this.#records = records;
    this.#writer = writer;
  }

  async apply(attempt: Attempt): Promise<Combination> {
    const { batch, request, signal } = attempt;
    const { repository, checkout } = batch;
    for (let round = 0; round < MAX_CHECK_ROUNDS; round++) {
      const start = await batch.read();
      const ground = { repository, tree: start.base.tree, root: checkout.root };
      const candidates: Candidate[] = [];
      for (const offer of batch.offers(request.version)) {
        candidates.push(await candidateFor(repository, offer, ground.tree, attempt.selectionOf(offer)));
      }
      const chosen = await attempt.choose(start, ground, candidates);
      if (request.dryRun || chosen.steps.length === 0) return chosen;
      if (request.check && !(await this.#stillFits(batch, ground.tree, chosen.steps))) continue;
      signal.throwIfAborted();
      attempt.report({ stage: 'writing', checking: [], rejected: chosen.rejected });
      if (start.converts) await this.#keepReplaced(batch, chosen.steps);
      await this.#land(batch, ground.tree, chosen);
      return chosen;
    }
    throw new ZswError(
      'patch_conflict',
      `${checkout.root} changed during each of ${MAX_CHECK_ROUNDS} rounds of checks, so nothing was written.`,
      'Try again when nothing else is editing it.',
    );
  }

  /** Merges the reverse of each apply, newest first, so that later edits survive. */
  async undo(batch: Batch): Promise<{ files: string[] }> {
    const [id] = batch.ids;
    const { applications, applied, base } = this.#records.get(id);
    if (applications.length === 0 && applied === base.tree) {
      const remedy = 'Only `zsw apply` without --branch leaves something to undo.';
      throw new ZswError('wrong_status', `Nothing of ${id} is applied to the checkout.`, remedy);
    }
    const from = (await batch.read()).base.tree;
    const reversals = applications
      .toReversed()
      .map(({ before, after }) => ({ id, from: after, to: before, conflicts: [] }));
    const { tree, rejected } = await combine(
      { repository: batch.repository, tree: from, root: batch.checkout.root },
      reversals,
    );
    if (rejected[0]) {
      throw new ZswError(
        'patch_conflict',
        `${id} cannot be taken out without losing later changes to ${namePaths(rejected[0].files)}, so nothing was written.`,
        'Undo or move those later changes first.',
      );
    }
    const files = await this.#write(batch, { from, to: tree, side: 'replaced' }, applications, () =>
      this.#records.update(id, { applied: base.tree, applications: [] }),
    );
    return { files };
  }

  /** Ignored files count too: one may have appeared where a patch would write. */
  async #stillFits(batch: Batch, tree: string, steps: Step[]): Promise<boolean> {
    if ((await batch.read()).base.tree !== tree) return false;
    const ground = { repository: batch.repository, tree, root: batch.checkout.root };
    const candidates = steps.map(({ candidate }) => candidate);
    return (await combine(ground, candidates)).rejected.length === 0;
  }

  /** Only the first step to change a file replaces what is on disk. */
  async #keepReplaced({ checkout, repository: { env } }: Batch, steps: Step[]): Promise<void> {
    const changed = new Set<GitPath>();
    for (const { candidate, changes } of steps) {
      const first = changes.filter(({ path }) => !changed.has(path));
      await this.#records.unfiltered.keep(candidate.id, 'replaced', checkout, env, first);
      for (const { path } of changes) changed.add(path);
    }
  }

  async #land(batch: Batch, from: string, { tree, steps }: Combination): Promise<void> {
    const applications = new Map<string, Application>();
    for (const { candidate, before, after, changes } of steps) {
      await batch.repository.pinTrees(candidate.id, [...new Set([before, after, candidate.to])]);
      if (changes.length === 0) continue;
      const written = writtenBy(changes);
      applications.set(candidate.id, {
        before,
        after,
        written,
        ...(await surroundingsOf(batch.checkout.root, changes)),
      });
    }
    await this.#write(batch, { from, to: tree, side: 'made' }, [...applications.values()], () => {
      for (const { id, to } of steps.map(({ candidate }) => candidate)) {
        const earlier = this.#records.get(id).applications;
        this.#records.update(id, {
          applied: to,
          discarded: null,
          applications: earlier.concat(applications.get(id) ?? []),
        });
      }
    });
  }

  async #write(
    { repository, checkout, ids }: Batch,
    { side, ...trees }: { from: string; to: string; side: Side },
    surroundings: Surroundings[],
    record: () => void,
  ): Promise<string[]> {
    const permissions = new Map(surroundings.flatMap(({ permissions }) => permissions));
    const replacements = await replacementsFor(repository, checkout, trees, permissions, (changes) =>
      this.#records.unfiltered.read(ids, side, changes),
    );
    const keptFolders = surroundings.flatMap(({ folders }) => folders);
    await this.#writer.write({ root: checkout.root, replacements, keptFolders }, record);
    return replacements.map(({ path }) => displayPath(path));
  }
}
