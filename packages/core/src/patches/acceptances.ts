import {
  type Acceptance,
  type ApplyResult,
  type CheckedInput,
  type Environment,
  type PatchSummary,
  ZswError,
} from '../contract/index.ts';
import { assertPathsMatch } from './landing/candidates.ts';
import type { PatchRecords } from './records.ts';

/** The marks that a review leaves on patches, for a landing to act on. */
export class Acceptances {
  readonly #records: PatchRecords;

  constructor(records: PatchRecords) {
    this.#records = records;
  }

  /** Null if it has lapsed. */
  find(id: string): Acceptance | null {
    const record = this.#records.find(id);
    return record?.stats && record.accepted && this.#records.summary(id).accepted ? record.accepted : null;
  }

  async accept({ id, version, ...part }: CheckedInput<'patches.accept'>, env: Environment): Promise<PatchSummary> {
    const { state } = this.#records.summary(id);
    if (state === 'applied' || state === 'discarded') {
      throw new ZswError('wrong_status', `${id} has been ${state}.`, 'Only a patch that waits can be accepted.');
    }
    const record = this.#records.captured(id);
    const [from, to] = [record.base.tree, record.result.tree];
    if (version && version !== to) {
      throw new ZswError('patch_conflict', `${id} has changed since you looked at it.`, 'Look at the changes again.');
    }
    if (part.paths) {
      await assertPathsMatch(this.#records.repository(record.project, env), [{ base: from, version: to }], part.paths);
    }
    this.#records.update(id, { accepted: { from, to, ...part } });
    return this.#records.summary(id);
  }

  unaccept(id: string): PatchSummary {
    this.#records.update(id, { accepted: null });
    return this.#records.summary(id);
  }

  /**
   * A mark has served once its patch has landed, and would have a patch that was left out offered again and again.
   * A check that is broken says nothing of any patch, so then all the marks stay.
   */
  settle({ applied, rejected }: ApplyResult): void {
    if (rejected.some(({ brokenAlready }) => brokenAlready)) return;
    for (const id of [...applied, ...rejected.map(({ id }) => id)]) if (this.find(id)) this.unaccept(id);
  }
}
