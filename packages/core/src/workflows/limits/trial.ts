import { once } from 'node:events';
import type { Gate } from './gate.ts';

const add = (counts: Map<string, number>, phase: string, change: number): void =>
  void counts.set(phase, (counts.get(phase) ?? 0) + change);

/**
 * Lets only the first `tryFirst` agents of each phase start. The others wait before they have a record or a slot, so
 * the tried items go through a whole pipeline, and the rest start from the files as they are on release.
 */
export class Trial {
  readonly #gate: Gate;
  readonly #started = new Map<string, number>();
  readonly #held = new Map<string, number>();
  #working = 0;

  /** `startedIn` has the phase of each agent that the run already has. */
  constructor(gate: Gate, startedIn: string[]) {
    this.#gate = gate;
    for (const phase of startedIn) add(this.#started, phase, 1);
  }

  /** The tried agents have all ended, and others wait for release. */
  get awaitsRelease(): boolean {
    return this.#working === 0 && this.#held.entries().some(([phase, held]) => held > 0 && this.#isFull(phase));
  }

  /** `phase` is null for an agent that carries on, which was counted when it first started. */
  async run<Result>(
    phase: string | null,
    signal: AbortSignal,
    work: (wasHeld: boolean) => Promise<Result>,
  ): Promise<Result> {
    const wasHeld = phase !== null && this.#isFull(phase);
    if (wasHeld) {
      add(this.#held, phase, 1);
      while (this.#isFull(phase)) {
        this.#announce();
        await once(this.#gate, 'opened', { signal });
      }
      add(this.#held, phase, -1);
    }
    if (phase !== null) add(this.#started, phase, 1);
    this.#working++;
    return work(wasHeld).finally(() => {
      this.#working--;
      this.#announce();
    });
  }

  #announce(): void {
    if (this.awaitsRelease) this.#gate.emit('held');
  }

  #isFull(phase: string): boolean {
    return (this.#started.get(phase) ?? 0) >= (this.#gate.limits.tryFirst ?? Infinity);
  }
}
