import type { RateLimits } from './messages.ts';

/** When the account's used-up allowances start again. An update names one limit, and leaves out what it does not know. */
export class Allowances {
  /** By limit, then by window, in milliseconds. */
  readonly #resets = new Map<string, Map<string, number>>();

  update({ limitId, primary, secondary, individualLimit: cap }: RateLimits): void {
    const id = limitId ?? 'codex';
    const resets = this.#resets.get(id) ?? new Map<string, number>();
    const spending = cap && { usedPercent: 100 - cap.remainingPercent, resetsAt: cap.resetsAt };
    for (const [name, window] of Object.entries({ primary, secondary, spending })) {
      if (window && window.usedPercent < 100) resets.delete(name);
      else if (window?.resetsAt) resets.set(name, window.resetsAt * 1000);
    }
    this.#resets.set(id, resets);
  }

  /** A limit holds until its last window resets. Codex does not say which limit a turn met, so the first is tried. */
  get resetTime(): number | undefined {
    const times = [...this.#resets.values()]
      .map((resets) => Math.max(...resets.values()))
      .filter((time) => time > Date.now());
    return times.length > 0 ? Math.min(...times) : undefined;
  }
}
