import { ZswError } from '../../contract/index.ts';
import { writtenBy } from '../../git/entries.ts';
import type { GitPath } from '../../git/paths.ts';
import type { Application } from '../../store/ledger.ts';
import type { PatchRecords, State } from '../records.ts';
import type { Attempt } from './attempt.ts';
import type { Batch } from './batch.ts';
import { candidateFor } from './candidates.ts';
import { type Candidate, type Combination, combine, type Step } from './combine.ts';
import { surroundingsOf } from './on-disk.ts';
import type { TreeWriter } from './tree-writer.ts';
import { againIfSaved } from './writer.ts';

/** `entry` is the ledger's, if anything new was applied. */
export type Landed = Combination & { entry?: number };

/** A check vouches only for the tree that it saw, so it runs again if the checkout changed meanwhile. */
const MAX_CHECK_ROUNDS = 3;

/** Merges patches into the files of a checkout. Call only in that checkout's turn. */
export class CheckoutLanding {
  readonly #records: PatchRecords;
  readonly #writer: TreeWriter;

  constructor(records: PatchRecords, writer: TreeWriter) {
    this.#records = records;
    this.#writer = writer;
  }

  apply(attempt: Attempt): Promise<Landed> {
    return againIfSaved(() => this.#try(attempt));
  }

  async #try(attempt: Attempt): Promise<Landed> {
    const { batch, request, signal } = attempt;
    const { repository, checkout } = batch;
    for (let round = 0; round < MAX_CHECK_ROUNDS; round++) {
      const start = await batch.read();
      const ground = { repository, tree: start.base.tree, root: checkout.root };
      const candidates: Candidate[] = [];
      for (const offer of batch.offers(request.version)) {
        candidates.push(await candidateFor(repository, offer, attempt.selectionOf(offer)));
      }
      const chosen = await attempt.choose(start, ground, candidates);
      if (request.dryRun || chosen.steps.length === 0) return chosen;
      if (request.check && !(await this.#stillFits(batch, ground.tree, chosen.steps))) continue;
      signal.throwIfAborted();
      attempt.report({ stage: 'writing', checking: [], rejected: chosen.rejected });
      if (start.converts) await this.#keepReplaced(batch, chosen.steps);
      return { ...chosen, entry: await this.#land(batch, start.base, chosen) };
    }
    throw new ZswError(
      'patch_conflict',
      `${checkout.root} changed during each of ${MAX_CHECK_ROUNDS} rounds of checks, so nothing was written.`,
      'Try again when nothing else is editing it.',
    );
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

  async #land(batch: Batch, files: State, { tree, steps }: Combination): Promise<number | undefined> {
    const { repository, checkout, project } = batch;
    const branches = await repository.gitIn(checkout, ['rev-parse', '--branches']);
    const tips = [...new Set([files.head, ...(branches.text.match(/.+/g) ?? [])])];
    const applications: Application[] = [];
    for (const { candidate, before, after, changes } of steps) {
      if (candidate.from === candidate.to) continue;
      await repository.pinTrees(candidate.id, [...new Set([before, after, candidate.to, files.head])]);
      applications.push({
        runId: candidate.id,
        at: Date.now(),
        before,
        after,
        tips,
        patch: { base: this.#records.get(candidate.id).base.tree, applied: candidate.to },
        written: writtenBy(changes),
        isNested: checkout.root !== project.root,
        ...(await surroundingsOf(checkout.root, changes)),
      });
    }
    if (applications.length === 0) return undefined;
    let entry: number | undefined;
    await this.#writer.write(batch, { from: files.tree, to: tree, side: 'made' }, applications, () => {
      entry = this.#records.ledger.add(applications);
      for (const { candidate } of steps) this.#records.update(candidate.id, { applied: candidate.to, discarded: null });
    });
    return entry;
  }
}
