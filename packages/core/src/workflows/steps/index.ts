import { hash } from 'node:crypto';
import type PQueue from 'p-queue';
import { toFailure } from '../../contract/index.ts';
import type { Outcome } from '../bridge.ts';
import type { StepRecord, StepResult } from '../replay/step-journal.ts';
import { type AgentOrder, AgentSteps } from './agent-steps.ts';
import { pretendAgent } from './dry-run.ts';
import { EarlierRun, FINAL_FILES } from './earlier-run.ts';
import { FileState } from './file-state.ts';
import { performPlainStep } from './plain-steps.ts';
import type { StepCall } from './step.ts';
import type { Workplace } from './workplace.ts';

const COMMANDS = ['exec', 'hook', 'check'];
/** These are never reused, and whatever they change shows in the files themselves. */
const ALWAYS_REPEATED = ['apply', 'hook', 'check', 'approval'];

/** Whether a step takes someone's time: an agent's, a command's or the user's. */
export const isWork = ({ step }: StepCall): boolean =>
  [...COMMANDS, 'agent', 'ask', 'approval', 'apply'].includes(step.type);

/** Consent is for one run, and patches are those of one run's agents. */
const canBeLent = ({ step }: StepCall): boolean =>
  step.type === 'agent' || step.type === 'exec' || (step.type === 'ask' && !step.signOff);

/** Carries out a live run's steps, each once, and journals how they turn out. It outlasts a restart of the script. */
export class Steps {
  readonly #place: Workplace;
  readonly #prepare: () => Promise<boolean>;
  readonly #agents: AgentSteps;
  readonly #files: FileState;
  readonly #earlier: EarlierRun | null;
  readonly #commands: PQueue;
  readonly #underWay = new Map<string, Promise<void>>();
  readonly #isResumed: boolean;
  #prepared: Promise<unknown> | undefined;
  /** Settles once every result in the journal has been handed to the script. */
  #handedOver: Promise<unknown> = Promise.resolve();

  /** `prepare` runs before the first step, and says whether it may have changed files. If it fails, the run does. */
  constructor(place: Workplace, prepare: () => Promise<boolean>) {
    const { run, progress } = place;
    this.#place = place;
    this.#prepare = prepare;
    this.#isResumed = place.journal.lastOrder > 0;
    this.#agents = new AgentSteps(place);
    this.#files = new FileState(place);
    this.#earlier = run.from ? new EarlierRun(place, run.from) : null;
    this.#commands = progress.gate.newQueue();
    progress.gate.on('opened', () => this.#files.mayHaveChanged());
  }

  /** It may have a result in the journal already, which is still waiting for its turn. */
  isUnderWay({ key }: StepCall): boolean {
    return this.#underWay.has(key);
  }

  /** Results come in the journal's order. */
  async perform(call: StepCall): Promise<StepResult> {
    const { key } = call;
    while (true) {
      // Read afresh, since a retry or a skip may change a result while it waits for its turn.
      const { result } = this.#place.journal.get(key);
      if (!this.isUnderWay(call)) {
        if (result) return result;
        this.#underWay.set(
          key,
          this.#perform(call).finally(() => this.#underWay.delete(key)),
        );
      }
      await this.#underWay.get(key);
    }
  }

  /** Call once the run's signal has fired. Settles when nothing that a step started is left. */
  async stop(stopAgent: (id: string) => Promise<void>): Promise<void> {
    const { store, run, journal } = this.#place;
    // Otherwise the files may not be what the steps, in their order, would have made of them.
    const ranStraight = !this.#isResumed && journal.keysWhere(({ reopened }) => Boolean(reopened)).length === 0;
    try {
      await Promise.all([this.#agents.stop(stopAgent), Promise.allSettled(this.#underWay.values())]);
      store.runs.setField(run.id, FINAL_FILES, ranStraight ? await this.#files.current() : null);
    } finally {
      await this.#files.close();
    }
  }

  async #perform(call: StepCall): Promise<void> {
    const { journal, signal } = this.#place;
    const { key } = call;
    const facts: StepRecord = {};
    this.#prepared ??= this.#prepare().then((hasWorked) => hasWorked && this.#files.mayHaveChanged());
    await this.#prepared;
    const outcome = journal.get(key).skipped
      ? {}
      : await this.#attempt(call, facts).catch((error): Outcome => ({ failure: toFailure(error) }));
    // What was stopped along with the run has not failed: it is unfinished.
    if (outcome.failure) signal.throwIfAborted();
    journal.finish(key, journal.get(key).skipped ? { agent: outcome.agent } : outcome, facts);
    // A replay delivers in the journal's order, so a timer must not overtake a step whose files are still being read.
    this.#handedOver = Promise.all([this.#handedOver, this.#noteFiles(call, facts)]);
    await this.#handedOver;
  }

  async #noteFiles(call: StepCall, facts: StepRecord): Promise<void> {
    if (!isWork(call) || facts.borrowed) return;
    if (!ALWAYS_REPEATED.includes(call.step.type)) this.#earlier?.ownWorkFinished();
    if (call.step.type !== 'agent') this.#files.mayHaveChanged();
    if (facts.files === undefined) this.#place.journal.note(call.key, { files: await this.#files.current() });
  }

  /** Adds to `facts` what a later run needs in order to reuse the result. */
  async #attempt(call: StepCall, facts: StepRecord): Promise<Outcome> {
    const { journal, run } = this.#place;
    const { step } = call;
    const order = step.type === 'agent' ? await this.#agents.order(step, call.label) : null;
    if (canBeLent(call)) facts.setting = this.#settingOf(order);
    const earlier = journal.get(call.key).agentId ? null : this.#earlier;
    if (facts.setting && (earlier || order?.request.worktree)) {
      const files = await this.#files.current();
      const lent = await earlier?.lend(call, facts.setting, files);
      if (lent) {
        Object.assign(facts, { files: lent.files, borrowed: true });
        return lent.outcome;
      }
      if (order?.request.worktree) Object.assign(facts, { files, borrowed: false });
    }
    if (step.type === 'agent') {
      const ordered = order as AgentOrder;
      return run.dryRun ? pretendAgent(call, ordered, this.#place) : this.#runAgent(call, ordered, facts);
    }
    const carryOut = () => performPlainStep(step, this.#place);
    return { value: await (COMMANDS.includes(step.type) ? this.#commands.add(carryOut) : carryOut()) };
  }

  #runAgent(call: StepCall, order: AgentOrder, facts: StepRecord): Promise<Outcome> {
    const { journal, progress, signal } = this.#place;
    const phase = journal.get(call.key).agentId ? null : progress.enter(call.phase);
    return progress.trial.run(phase, signal, async (wasHeld) => {
      if (wasHeld && order.request.worktree) facts.files = await this.#files.current();
      return this.#agents.run(call, order);
    });
  }

  #settingOf(order: AgentOrder | null): string {
    const { store, run, frozen } = this.#place;
    const { request, role } = order ?? {};
    const engine = request && (request.engine ?? role?.engine ?? run.engine);
    const ownModel = [request?.model, role?.model].find((model) => model && model !== 'inherit');
    const model = ownModel ?? (engine?.toLowerCase() === run.engine.toLowerCase() ? run.model : null);
    const given = frozen.package ? [frozen.package.fingerprint] : [];
    const setting = JSON.stringify([run.cwd, engine, model, request?.access ?? run.access, role, ...given]);
    // Each run has a package's agent files in a copy of its own.
    return hash('sha1', setting.replaceAll(store.paths.packageCopy(run.id), ''), 'base64url');
  }
}
