import PQueue from 'p-queue';
import type { Approvals } from '../access/index.ts';
import { type Failure, ZswError } from '../contract/index.ts';

/** One refused login, shared by the agents that were queued behind it. They ask in turn, so the user sees one item. */
export class LoginHold {
  readonly #approvals: Approvals;
  readonly #failure: Failure;
  readonly #asking = new PQueue({ concurrency: 1 });
  #goOn: boolean | null = null;

  constructor(approvals: Approvals, failure: Failure) {
    this.#approvals = approvals;
    this.#failure = failure;
  }

  /** Until the user says to go on. */
  get isInForce(): boolean {
    return !this.#goOn;
  }

  /** Throws the login's failure if the user says not to go on. */
  async wait(runId: string, signal: AbortSignal): Promise<void> {
    await this.#asking.add(() => this.#ask(runId, signal), { signal });
    if (!this.#goOn) throw ZswError.from(this.#failure);
  }

  async #ask(runId: string, signal: AbortSignal): Promise<void> {
    if (this.#goOn !== null) return;
    const subject = 'Start the queued agents now? Log in again first.';
    const reason = `${this.#failure.message} ${this.#failure.remedy}`;
    const { decision } = await this.#approvals.ask(runId, { kind: 'sign-off', subject, reason }, signal);
    this.#goOn = decision !== 'deny';
  }
}
