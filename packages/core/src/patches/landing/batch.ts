import { type Environment, ZswError } from '../../contract/index.ts';
import type { Checkout } from '../../git/checkout.ts';
import { assertPresent } from '../../git/repositories.ts';
import type { Repository } from '../../git/repository.ts';
import type { PatchRecords } from '../records.ts';
import type { Worktrees } from '../worktrees/index.ts';
import { readStart, type Start } from '../worktrees/plan.ts';
import type { Offer } from './candidates.ts';

/** Patches that are bound for one checkout. */
export class Batch {
  readonly checkout: Checkout;
  readonly project: Checkout;
  readonly repository: Repository;
  readonly ids: [string, ...string[]];
  readonly #records: PatchRecords;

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
      const { base, applied, conflicts } = this.#records.get(id);
      return { id, base: base.tree, applied, conflicts, version: version ?? this.#records.captured(id).result.tree };
    });
  }

  /** The checkout as it stands now. */
  read(): Promise<Start> {
    const written = this.ids.flatMap((id) => this.#records.get(id).applications).flatMap(({ written }) => written);
    return readStart(this.repository, this.checkout, written);
  }
}
