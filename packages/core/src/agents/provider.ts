import PQueue from 'p-queue';

const FIRST_PAUSE_MS = 2000;
const LONGEST_GUESSED_PAUSE_MS = 5 * 60_000;
/** Above any weekly quota, and below where Node's timers overflow. */
const LONGEST_PAUSE_MS = 14 * 86_400_000;
/** A limit learnt from 429s is forgotten once there has been none for this long. */
const FORGET_AFTER_MS = 10 * 60_000;
/** Each refusal stops all of a provider's agents, so the number that was too many is tried again only rarely. */
const ROUNDS_BEFORE_RETRY = 10;

/** Paces the agents of one model provider: halve at a refusal, then add one for each full round of successes. */
export class Provider {
  readonly queue = new PQueue();
  /** When a paused provider takes agents again. */
  resumesAt: number | null = null;
  #timer: NodeJS.Timeout | undefined;
  #refusalsInARow = 0;
  #lastRefusal = 0;
  #successes = 0;
  /** How many were at work at the last refusal. */
  #tooMany = 0;

  /** A turn has failed. `retryAt` is the provider's own word, which for a busy minute is always too hopeful. */
  refused(retryAt = 0): void {
    this.#pause(Math.min(FIRST_PAUSE_MS * 2 ** this.#refusalsInARow, LONGEST_GUESSED_PAUSE_MS), retryAt);
  }

  /** An engine was refused, and will try again by itself. */
  retrying(retryAt: number): void {
    this.#pause(FIRST_PAUSE_MS, retryAt);
  }

  #pause(atLeastMs: number, until: number): void {
    const now = Date.now();
    // Refusals that arrive during a pause tell of the same overload.
    if (this.resumesAt === null) {
      this.#refusalsInARow++;
      this.resumesAt = now + atLeastMs;
      this.queue.pause();
      this.#tooMany = Math.min(this.queue.concurrency, this.queue.pending || 1);
      this.queue.concurrency = Math.ceil(this.#tooMany / 2);
    }
    this.resumesAt = Math.min(Math.max(this.resumesAt, until), now + LONGEST_PAUSE_MS);
    this.#lastRefusal = now;
    this.#successes = 0;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#goOn(), this.resumesAt - now).unref();
  }

  succeeded(): void {
    const { concurrency } = this.queue;
    const rounds = concurrency + 1 === this.#tooMany ? ROUNDS_BEFORE_RETRY : 1;
    this.#refusalsInARow = 0;
    if (Date.now() - this.#lastRefusal > FORGET_AFTER_MS) {
      this.queue.concurrency = Infinity;
    } else if (++this.#successes >= rounds * concurrency) {
      this.#successes = 0;
      this.queue.concurrency++;
    }
  }

  #goOn(): void {
    this.resumesAt = null;
    this.queue.start();
  }
}
