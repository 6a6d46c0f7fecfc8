import {
  type ApplyRequest,
  type ApplyResult,
  type Environment,
  type LandingProgress,
  ZswError,
} from '../../contract/index.ts';
import type { Checkout } from '../../git/checkout.ts';
import { displayPath } from '../../git/paths.ts';
import type { Store } from '../../store/index.ts';
import { Turns } from '../../system/turns.ts';
import type { Acceptances } from '../acceptances.ts';
import type { PatchRecords } from '../records.ts';
import type { Worktrees } from '../worktrees/index.ts';
import { Attempt } from './attempt.ts';
import { Batch } from './batch.ts';
import { landOnBranch } from './branch.ts';
import { assertPathsMatch } from './candidates.ts';
import type { Checks } from './checks.ts';
import { CheckoutLanding, type Landed } from './in-checkout.ts';
import { TreeWriter } from './tree-writer.ts';
import { Undo, type UndoTarget } from './undo.ts';
import { Writer } from './writer.ts';

function assertCoherent({ ids, version, hunks }: ApplyRequest): void {
  if (version && ids.length > 1) throw new ZswError('invalid_input', 'A version belongs to one patch.', 'Give one id.');
  if (hunks && !version) {
    throw new ZswError('invalid_input', 'Hunks are numbered within a version.', 'Give the version that you saw.');
  }
}

/** Gets patches into a checkout and out again, one request at a time for each checkout. */
export class Landing {
  readonly history: Undo;
  readonly #store: Store;
  readonly #records: PatchRecords;
  readonly #worktrees: Worktrees;
  readonly #checks: Checks;
  readonly #acceptances: Acceptances;
  readonly #writer: Writer;
  readonly #inCheckout: CheckoutLanding;
  readonly #turns = new Turns();
  readonly #attempts = new Set<Attempt>();
  readonly #closing = new AbortController();

  constructor(
    store: Store,
    records: PatchRecords,
    worktrees: Worktrees,
    checks: Checks,
    diskTurns: Turns,
    acceptances: Acceptances,
  ) {
    this.#store = store;
    this.#records = records;
    this.#worktrees = worktrees;
    this.#checks = checks;
    this.#acceptances = acceptances;
    this.#writer = new Writer(store, diskTurns);
    const treeWriter = new TreeWriter(records.unfiltered, this.#writer);
    this.#inCheckout = new CheckoutLanding(records, treeWriter);
    this.history = new Undo(records, worktrees, treeWriter);
  }

  recover(): Promise<void> {
    return this.#writer.recover();
  }

  /** Stops checks, and lets a write that has begun finish. */
  close(): Promise<void> {
    this.#closing.abort(new ZswError('interrupted', 'The host stopped, and nothing was written.', 'Try again.'));
    return this.#turns.idle();
  }

  progress(landingId: string): LandingProgress | null {
    return this.#attemptNamed(landingId)?.progress ?? null;
  }

  stop(landingId: string): void {
    this.#attemptNamed(landingId)?.stop();
  }

  async apply(
    request: ApplyRequest,
    { env, signal }: { env: Environment; signal?: AbortSignal },
  ): Promise<ApplyResult> {
    assertCoherent(request);
    const batch = new Batch(this.#records, this.#worktrees, request.ids, env);
    if (!request.paths && !request.hunks) for (const id of batch.ids) this.#worktrees.assertAllCaptured(id);
    const accepted = new Map(request.asAccepted ? batch.ids.map((id) => [id, this.#acceptances.find(id)]) : []);
    const ending = AbortSignal.any([this.#closing.signal, ...(signal ? [signal] : [])]);
    const attempt = new Attempt(batch, request, ending, this.#checks, accepted);
    this.#attempts.add(attempt);
    try {
      const { steps, rejected, entry } = await this.#inTurn<Landed>(
        batch,
        { writes: !request.dryRun, signal: attempt.signal },
        async () => {
          if (request.paths) await assertPathsMatch(batch.repository, batch.offers(request.version), request.paths);
          return request.branch
            ? landOnBranch(this.#store, this.#records, attempt, request.branch)
            : this.#inCheckout.apply(attempt);
        },
      );
      const candidates = steps.map(({ candidate }) => candidate);
      const leftOut = candidates.flatMap(({ id, leftOut }) =>
        leftOut?.length ? { id, files: leftOut.map(displayPath) } : [],
      );
      const result = {
        applied: candidates.map(({ id }) => id),
        rejected: rejected.toSorted((a, b) => batch.ids.indexOf(a.id) - batch.ids.indexOf(b.id)),
        ...(leftOut.length > 0 && { leftOut }),
        ...(entry && { entry }),
      };
      if (!request.dryRun && !request.branch) this.#acceptances.settle(result);
      return result;
    } finally {
      this.#attempts.delete(attempt);
    }
  }

  async undo(target: UndoTarget, env: Environment): Promise<{ files: string[] }> {
    const checkout = this.history.checkoutOf(target);
    const takeOut = () => this.history.takeOut(target, env);
    return this.#inTurn({ checkout }, { writes: true, signal: this.#closing.signal }, takeOut);
  }

  #attemptNamed(landingId: string): Attempt | undefined {
    return this.#attempts.values().find(({ request }) => request.landingId === landingId);
  }

  /** Dry runs have a queue of their own, so that a long check ahead of time holds up no apply. */
  #inTurn<Result>(
    { checkout }: { checkout: Checkout },
    { writes, signal }: { writes: boolean; signal: AbortSignal },
    work: () => Promise<Result>,
  ): Promise<Result> {
    const turn = async (): Promise<Result> => {
      if (writes) await this.#writer.rollBack(checkout.root);
      return work();
    };
    return this.#turns.take(`${writes} ${checkout.root}`, turn, signal);
  }
}
