import type { Journal } from '../../store/journal.ts';
import type { Outcome } from '../bridge.ts';

export interface StepResult extends Outcome {
  /** Its place in the order of completion. */
  order: number;
}

export interface StepRecord {
  /** Written in the transaction that creates the agent, so no agent is ever started twice. */
  agentId?: string;
  result?: StepResult | null;
  skipped?: boolean;
  /** It has been run again, perhaps after steps that follow it in the script. */
  reopened?: boolean;
  /** The result came from the run that `from` names. */
  borrowed?: boolean;
  /** For a later run to tell whether the result still holds: all but the step itself that went into it. */
  setting?: string;
  /** The files that an isolated agent started from, or that any other step left. Null if they are unknown. */
  files?: string | null;
}

const ENTRY_TYPE = 'step';

/** What is known of each step of one run. Every entry of the journal adds to the record under its key. */
export class StepJournal {
  readonly #journal: Journal;
  readonly #runId: string;
  readonly #records = new Map<string, StepRecord>();
  #lastOrder = 0;

  constructor(journal: Journal, runId: string) {
    this.#journal = journal;
    this.#runId = runId;
    for (const { key, ...changes } of journal.read<StepRecord & { key: string }>(runId, ENTRY_TYPE)) {
      this.#merge(key, changes);
    }
  }

  get lastOrder(): number {
    return this.#lastOrder;
  }

  /** The place of each stored result in the order of completion. */
  get orders(): number[] {
    return [...this.#records.values()].flatMap(({ result }) => result?.order ?? []);
  }

  get(key: string): StepRecord {
    return this.#records.get(key) ?? {};
  }

  keysWhere(matches: (record: StepRecord) => boolean): string[] {
    return [...this.#records].filter(([, record]) => matches(record)).map(([key]) => key);
  }

  note(key: string, changes: StepRecord): void {
    this.#journal.append(this.#runId, ENTRY_TYPE, { key, ...changes });
    this.#merge(key, changes);
  }

  finish(key: string, outcome: Outcome, alongside?: StepRecord): void {
    this.note(key, { ...alongside, result: { ...outcome, order: this.#lastOrder + 1 } });
  }

  /** Forgets a result, so that the step runs when the script next asks for it. */
  reopen(key: string): void {
    this.note(key, { result: null, skipped: false, reopened: true });
  }

  /** A failure that the script has had keeps its place in the order, as a plain null. */
  skip(key: string): void {
    const { result } = this.get(key);
    this.note(key, { skipped: true, result: result && { order: result.order, agent: result.agent } });
  }

  #merge(key: string, changes: StepRecord): void {
    this.#records.set(key, { ...this.get(key), ...changes });
    this.#lastOrder = Math.max(this.#lastOrder, changes.result?.order ?? 0);
  }
}
