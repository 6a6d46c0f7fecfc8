import { isDeepStrictEqual } from 'node:util';
import { type Environment, ZswError } from '../../contract/index.ts';
import type { Checkout } from '../../git/checkout.ts';
import { assertPresent } from '../../git/repositories.ts';
import type { Repository } from '../../git/repository.ts';
import type { PatchRecords } from '../records.ts';
import type { Worktrees } from '../worktrees/index.ts';
import { readStart, type Start } from '../worktrees/plan.ts';
import type { Offer } from './candidates.ts';
import { standingOf } from './standing.ts';
import { UncommittedWork } from './uncommitted.ts';

/** Patches that are bound for one checkout. */
export class Batch {
  readonly checkout: Checkout;
  readonly project: Checkout;
  readonly repository: Repository;
  readonly ids: [string, ...string[]];
  readonly #records: PatchRecords;
  /** By run, as of the last {@link read}. Another request may have stored what it saw of other files. */
  readonly #applied = new Map<string, string>();

  constructor(records: PatchRecords, worktrees: Worktrees, ids: string[], env: Environment) {
    const [first = '', ...others] = new Set(ids);
    const record = records.get(first);
    this.ids = [first, ...others];
    this.checkout = worktrees.destinationOf(record);
    this.project = record.project;
    assertPresent(this.project.commonDir);
    this.repository = records.repository(this.checkout, env);
    this.#records = records;
    for (const id of others) {
      const { root } = worktrees.destinationOf(records.get(id));
      if (root === this.checkout.root) continue;
      throw new ZswError(
        'invalid_input',
        `${first} is a patch for ${this.checkout.root}, but ${id} is one for ${root}.`,
        'Apply the patches of one checkout at a time.',
      );
    }
  }

  /** Each patch as it stands now, or at the version that the user looked at. */
  offers(version?: string): Offer[] {
    return this.ids.map((id) => {
      const { base, applied, conflicts, redone } = this.#records.get(id);
      return {
        id,
        base: base.tree,
        applied: this.#applied.get(id) ?? applied,
        conflicts,
        redone,
        uncommitted: new UncommittedWork(this.#records, this.repository, id),
        version: version ?? this.#records.captured(id).result.tree,
      };
    });
  }

  /** The checkout as it stands now. Works out from it where each patch stands. */
  async read(): Promise<Start> {
    const known = this.ids.map((id) => this.#factsOf(id));
    const written = known.flatMap(({ applications }) => applications).flatMap(({ written }) => written);
    const start = await readStart(this.repository, this.checkout, written);
    for (const facts of known) {
      const { id, record } = facts;
      const standing = await standingOf({
        repository: this.repository,
        checkout: this.checkout,
        files: start.base,
        ...facts,
      });
      this.#applied.set(id, standing.applied);
      if (isDeepStrictEqual({ branch: undefined, ...record, ...standing }, { branch: undefined, ...record })) continue;
      await this.repository.pinTrees(id, [standing.applied]);
      // An apply, a turn or a deletion that came between knows better.
      if (this.#records.find(id) && isDeepStrictEqual(this.#factsOf(id), facts)) this.#records.update(id, standing);
    }
    return start;
  }

  #factsOf(id: string) {
    const wasWritten = this.#records.ledger.of(id).length > 0;
    return { id, record: this.#records.get(id), applications: this.#records.applications(id), wasWritten };
  }
}
