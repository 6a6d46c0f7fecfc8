type Ask = (address: string, signal: AbortSignal) => Promise<boolean>;

/** The user's answers to a sandbox's connections, which hold for as long as something is running in it. */
export class Connections {
  readonly #ask: Ask;
  readonly #answers = new Map<string, Promise<boolean>>();
  #denied = new Set<string>();
  #over = new AbortController();

  constructor(ask: Ask) {
    this.#ask = ask;
  }

  get haveBeenAsked(): boolean {
    return this.#answers.size > 0;
  }

  async mayConnect(address: string): Promise<boolean> {
    const { signal } = this.#over;
    const answer = this.#answers.get(address) ?? this.#ask(address, signal).catch(() => false);
    this.#answers.set(address, answer);
    const isAllowed = await answer;
    if (!isAllowed && !signal.aborted) this.#denied.add(address);
    return isAllowed;
  }

  /** Those since the last call. */
  takeDenied(): string[] {
    const denied = [...this.#denied];
    this.#denied.clear();
    return denied;
  }

  /** Also withdraws what is still being asked. */
  forget(): void {
    this.#answers.clear();
    this.#over.abort();
    this.#over = new AbortController();
  }
}
