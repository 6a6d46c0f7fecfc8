import type { RunningScript } from '../bridge.ts';
import type { StepCall } from '../steps/step.ts';
import type { StepResult } from './step-journal.ts';

export interface Due {
  /** `id` is the script's own number for it. */
  call: StepCall & { id: number };
  result: StepResult;
  /** It was in the journal when the script started. */
  replayed: boolean;
}

/**
 * The results that a script has asked for and not yet had, the earliest completed first. Those that nothing can
 * overtake are sent ahead of their turn, which spares a replay a round trip to the script's thread for each.
 */
export class Deliveries {
  readonly #script: RunningScript;
  readonly #due: Due[] = [];
  /** The journal's places in the order, the last first. Each is dropped once it and all before it are asked for. */
  readonly #stored: number[];
  readonly #asked = new Set<number>();
  /** How many of `#due` the script has been sent already. */
  #sentAhead = 0;

  constructor(script: RunningScript, storedOrders: number[]) {
    this.#script = script;
    this.#stored = storedOrders.toSorted((a, b) => b - a);
  }

  add(due: Due): void {
    const { order } = due.result;
    this.#due.splice(this.#due.findLastIndex((other) => other.result.order < order) + 1, 0, due);
    if (order <= (this.#stored[0] ?? 0)) this.#asked.add(order);
  }

  /** Call while the script waits. Gives the result that it goes on with, if there is one. */
  next(): Due | undefined {
    const due = this.#due.shift();
    if (!due) return undefined;
    if (this.#sentAhead > 0) this.#sentAhead--;
    else this.#send(due);
    while (this.#sentAhead < this.#script.readsAhead && this.#isCertain(this.#due[this.#sentAhead])) {
      this.#send(this.#due[this.#sentAhead++] as Due);
    }
    return due;
  }

  /** Any delivery may lead the script to ask for a stored result, which goes before all that were completed later. */
  #isCertain(due: Due | undefined): boolean {
    if (!due || !this.#asked.has(due.result.order)) return false;
    while (this.#asked.has(this.#stored.at(-1) ?? 0)) this.#stored.pop();
    return due.result.order < (this.#stored.at(-1) ?? Infinity);
  }

  #send({ call, result }: Due): void {
    this.#script.deliver({ ...result, id: call.id });
  }
}
