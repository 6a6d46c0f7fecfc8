import { hash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type PhaseState, toFailure } from '../../contract/index.ts';
import { ENDLESS_LOOP, type LogLevel, type RunningScript, type ScriptEnding, type ScriptEvent } from '../bridge.ts';
import { readStep, type Step, type StepCall } from '../steps/step.ts';
import { Deliveries, type Due } from './deliveries.ts';
import type { StepJournal, StepResult } from './step-journal.ts';

const DEFAULT_PHASE = 'Agents';
const MAX_NAME_LENGTH = 200;
const TIME_SLICE_MS = 10;
/** Steps in a row that cost nothing, such as timers, while nothing else goes on. */
const MAX_IDLE_STEPS = 2000;
const OLD_RESULTS =
  'Steps that had finished keep their results, although an earlier step has now been run again. ' +
  'If that one changed files which they depend on, run the workflow again with --from.';

/** What a pass needs of the run that it belongs to. */
export interface PassOwner {
  journal: StepJournal;
  /** Carries a step out and journals its result. Rejects only if that cannot be done at all. */
  perform(call: StepCall): Promise<StepResult>;
  /** Whether an earlier pass started it, and has not had its result. */
  isUnderWay(call: StepCall): boolean;
  /** Whether a step takes someone's time: an agent's, a command's or the user's. */
  isWork(call: StepCall): boolean;
  asked(call: StepCall): void;
  delivered(call: StepCall, result: StepResult, replayed: boolean): void;
  enteredPhase(title: string): void;
  changedState(phase: string, state: PhaseState): void;
  keepHooks(steps: Step[]): void;
  log(level: LogLevel, text: string): void;
}

type Call = Due['call'];

const nameOf = (text: unknown): string | undefined =>
  String(text ?? '')
    .trim()
    .slice(0, MAX_NAME_LENGTH)
    .toWellFormed() || undefined;

/**
 * One execution of a script from its top. Results are delivered one at a time, only while the script waits, and the
 * earliest completed first. The first run and every replay follow that one rule, so races come out the same.
 */
export class Pass {
  readonly #script: RunningScript;
  readonly #owner: PassOwner;
  readonly #ending = Promise.withResolvers<ScriptEnding | null>();
  readonly #occurrences = new Map<string, number>();
  readonly #deliveries: Deliveries;
  /** A step that finishes after this place in the order is news to the script. */
  readonly #lastStored: number;
  readonly #unstarted: Call[] = [];
  #waiting = false;
  #over = false;
  /** The script is doing again what it did before, so its log lines are written already. */
  #replaying: boolean;
  #warnedOfOldResults = false;
  #working = 0;
  #idleSteps = 0;

  constructor(script: RunningScript, owner: PassOwner, isFirst: boolean) {
    this.#script = script;
    this.#owner = owner;
    this.#deliveries = new Deliveries(script, owner.journal.orders);
    this.#lastStored = owner.journal.lastOrder;
    this.#replaying = !isFirst;
  }

  /** Null if it was abandoned. Either way the script is gone, and its steps are not. */
  async run(): Promise<ScriptEnding | null> {
    this.#listen().catch((error) => this.#fail(error));
    const ending = await this.#ending.promise;
    await this.#script.stop();
    return ending;
  }

  abandon(): void {
    this.#end(null);
  }

  #end(ending: ScriptEnding | null): void {
    this.#over = true;
    this.#ending.resolve(ending);
  }

  #fail(error: unknown): void {
    this.#end({ result: undefined, failure: toFailure(error) });
  }

  async #listen(): Promise<void> {
    let sliceStart = performance.now();
    for await (const event of this.#script.events) {
      if (this.#over) return;
      this.#receive(event);
      if (performance.now() - sliceStart > TIME_SLICE_MS) sliceStart = await nextTurn().then(() => performance.now());
    }
  }

  #receive(event: ScriptEvent): void {
    switch (event.type) {
      case 'call':
        this.#take(event);
        break;
      case 'log':
        if (!this.#replaying) this.#owner.log(event.level, String(event.text));
        break;
      case 'phase':
        this.#owner.enteredPhase(nameOf(event.title) ?? DEFAULT_PHASE);
        break;
      case 'state':
        this.#owner.changedState(event.phase, event.state);
        break;
      case 'standing-hooks':
        this.#owner.keepHooks(event.steps.map(readStep));
        break;
      case 'waiting':
        this.#waiting = true;
        this.#advance();
        break;
      case 'end':
        this.#end(event);
        break;
    }
  }

  #take({ id, step: sent, label, phase }: Extract<ScriptEvent, { type: 'call' }>): void {
    const step = readStep(sent);
    const content = hash('sha256', JSON.stringify(step), 'base64url');
    const occurrence = (this.#occurrences.get(content) ?? 0) + 1;
    this.#occurrences.set(content, occurrence);
    const call = {
      id,
      key: `${content}#${occurrence}`,
      step,
      label: nameOf(label),
      phase: nameOf(phase) ?? DEFAULT_PHASE,
    };
    this.#owner.asked(call);
    const { result } = this.#owner.journal.get(call.key);
    // One that is under way is waited for at once, or a step that finished after it could be delivered first.
    if (this.#owner.isUnderWay(call)) this.#start(call);
    else if (result) this.#deliveries.add({ call, result, replayed: result.order <= this.#lastStored });
    else this.#unstarted.push(call);
  }

  #advance(): void {
    if (!this.#waiting || this.#over) return;
    const next = this.#deliveries.next();
    if (!next) {
      // Only now, because a replay may reach the script's end without them, as when they lost a race.
      for (const call of this.#unstarted.splice(0)) this.#start(call);
      return;
    }
    const { call, result, replayed } = next;
    if (replayed && !this.#replaying && this.#owner.isWork(call) && !this.#warnedOfOldResults) {
      this.#warnedOfOldResults = true;
      this.#owner.log('warning', OLD_RESULTS);
    }
    this.#waiting = false;
    this.#replaying &&= replayed;
    this.#owner.delivered(call, result, replayed);
  }

  #start(call: Call): void {
    this.#perform(call).catch((error) => this.#fail(error));
  }

  async #perform(call: Call): Promise<void> {
    const work = Number(this.#owner.isWork(call));
    this.#working += work;
    const result = await this.#owner.perform(call);
    this.#working -= work;
    const worked = work > 0 && (!result.failure || result.agent);
    this.#idleSteps = worked || this.#working > 0 ? 0 : this.#idleSteps + 1;
    if (this.#idleSteps > MAX_IDLE_STEPS) return this.#end({ result: undefined, failure: ENDLESS_LOOP });
    this.#deliveries.add({ call, result, replayed: false });
    this.#advance();
  }
}
