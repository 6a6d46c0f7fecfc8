/** Runs one piece of work at a time for each key, in the order of asking. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  /** `signal` withdraws work that is still waiting. */
  take<Result>(key: string, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const withdrawn = Promise.withResolvers<never>();
    const withdraw = (): void => withdrawn.reject(signal?.reason);
    signal?.addEventListener('abort', withdraw);
    const result = (this.#last.get(key) ?? Promise.resolve()).then(() => {
      signal?.removeEventListener('abort', withdraw);
      signal?.throwIfAborted();
      return work();
    });
    const leave = (): void => {
      if (this.#last.get(key) === done) this.#last.delete(key);
    };
    const done = result.then(leave, leave);
    this.#last.set(key, done);
    return Promise.race([result, withdrawn.promise]);
  }

  async idle(): Promise<void> {
    while (this.#last.size > 0) await Promise.all(this.#last.values());
  }
}

/** Callers share one piece of work, but only if it has not begun: each sees all that happened before it asked. */
export class SharedReads<Result> {
  readonly #turns = new Turns();
  readonly #waiting = new Map<string, Promise<Result>>();

  read(key: string, work: () => Promise<Result>): Promise<Result> {
    const result =
      this.#waiting.get(key) ??
      this.#turns.take(key, async () => {
        await new Promise(setImmediate);
        this.#waiting.delete(key);
        return work();
      });
    this.#waiting.set(key, result);
    return result;
  }
}
