import { type Environment, type Failure, toFailure, ZswError } from '../../contract/index.ts';
import type { Store } from '../../store/index.ts';
import { Turns } from '../../system/turns.ts';

const FIRST_DELAY_MS = 2000;
const LONGEST_DELAY_MS = 5 * 60_000;

type Capture = (runId: string, env: Environment) => Promise<void>;

/** Puts a capture that failed on its run's record, and tries it again until it works. */
export class FailedCaptures {
  readonly #store: Store;
  readonly #capture: Capture;
  /** Also in memory, since a full disk takes no record. */
  readonly #failures = new Map<string, Failure>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #retries = new Turns();
  #isClosed = false;

  constructor(store: Store, capture: Capture) {
    this.#store = store;
    this.#capture = capture;
  }

  async attempt<Result>(runId: string, folder: string, env: Environment, save: () => Promise<Result>): Promise<Result> {
    try {
      const result = await save();
      if (this.#failureOf(runId)) this.#succeeded(runId);
      return result;
    } catch (error) {
      const cause = toFailure(error);
      const failure: Failure = {
        code: 'capture_failed',
        message: `The work could not be saved as a patch, and is kept in ${folder}. ${cause.message}`,
        remedy: `${cause.remedy} zsw keeps trying, and will not delete the run meanwhile.`,
      };
      this.#failed(runId, failure);
      this.retryLater(runId, env);
      throw ZswError.from(failure);
    }
  }

  assertNone(runId: string): void {
    const failure = this.#failureOf(runId);
    if (failure) throw ZswError.from(failure);
  }

  /** Does nothing unless the run's last capture failed. Throws if it fails again. */
  async retry(runId: string, env: Environment): Promise<void> {
    if (this.#failureOf(runId)) await this.#capture(runId, env);
  }

  retryLater(runId: string, env: Environment): void {
    if (!this.#timers.has(runId)) this.#schedule(runId, env, FIRST_DELAY_MS);
  }

  /** There is nothing left to capture. */
  forget(runId: string): void {
    clearTimeout(this.#timers.get(runId));
    this.#timers.delete(runId);
    this.#failures.delete(runId);
    if (this.#failureOf(runId)) this.#store.runs.update(runId, { captureFailure: undefined });
  }

  close(): Promise<void> {
    this.#isClosed = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    return this.#retries.idle();
  }

  #schedule(runId: string, env: Environment, delayMs: number): void {
    if (this.#isClosed || !this.#failureOf(runId)) return;
    const again = (): void => this.#schedule(runId, env, Math.min(2 * delayMs, LONGEST_DELAY_MS));
    const retry = () => this.#retries.take(runId, () => this.retry(runId, env)).catch(again);
    this.#timers.set(runId, setTimeout(retry, delayMs).unref());
  }

  #failureOf(runId: string): Failure | undefined {
    return this.#failures.get(runId) ?? this.#store.runs.find(runId)?.captureFailure;
  }

  #failed(runId: string, failure: Failure): void {
    const isNews = !this.#failureOf(runId);
    this.#failures.set(runId, failure);
    if (!isNews) return;
    try {
      this.#store.runs.update(runId, { captureFailure: failure });
      this.#store.logs.note(runId, 'error', `${failure.message} ${failure.remedy}`);
    } catch (error) {
      console.error(error);
    }
  }

  /** An agent that failed for no other reason has now ended well. */
  #succeeded(runId: string): void {
    const { runs, logs } = this.#store;
    this.forget(runId);
    const run = runs.get(runId);
    if (run.kind === 'agent' && run.failure?.code === 'capture_failed')
      runs.update(runId, { status: run.conversation ? 'idle' : 'closed', failure: null });
    logs.note(runId, 'info', 'The work has now been saved as a patch.');
  }
}
