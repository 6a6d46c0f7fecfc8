import { setMaxListeners } from 'node:events';
import { type Environment, toFailure, type WorkflowRun } from '../contract/index.ts';
import type { RunLog } from '../store/run-log.ts';
import { findRepository, resolveDirectory } from '../system/project.ts';
import type { LogLevel, RunningScript, ScriptInput } from './bridge.ts';
import type { WorkflowDependencies } from './dependencies.ts';
import { type Ending, endRun } from './ending.ts';
import { bodyOf, type Frozen } from './frozen.ts';
import { watchDeadline } from './limits/deadline.ts';
import { startModule } from './module/index.ts';
import { inputOf } from './packages/freeze.ts';
import { StandingHooks } from './packages/standing-hooks.ts';
import { Progress } from './progress.ts';
import { Pass, type PassOwner } from './replay/pass.ts';
import type { StepJournal, StepResult } from './replay/step-journal.ts';
import { type AgentEntry, nameOf } from './report.ts';
import { makeRunFolder, runFolderOf, saveArtifact } from './run-folder/index.ts';
import { startSandbox } from './sandbox/index.ts';
import { isWork, Steps } from './steps/index.ts';
import { isAgentCall, type StepCall } from './steps/step.ts';

/** What a missing or mistyped value leaves in a template string, beside words that a person might write. */
const SLIP = /\[object (Object|Promise)\]|(^|[:=] ?)undefined\b|\bundefined$/;

const timedOut = (ms: number): Ending => ({
  status: 'timeout',
  failure: {
    code: 'timed_out',
    message: `The workflow took longer than its limit of ${ms} ms.`,
    remedy: 'Resume it to give it as long again.',
  },
});

/** A workflow run from its start or resumption until it ends. */
export class LiveWorkflow {
  readonly progress: Progress;
  readonly journal: StepJournal;
  readonly #dependencies: WorkflowDependencies;
  readonly #run: WorkflowRun;
  readonly #frozen: Frozen;
  readonly #env: Environment;
  readonly #log: RunLog;
  readonly #stop = new AbortController();
  /** Stopping a run that is ending already cuts its last hooks short. */
  readonly #stopAgain = new AbortController();
  /** Results up to this one were there before this start. */
  readonly #inheritedOrder: number;
  /** By key, in the order that the script asked for them. */
  readonly #agents = new Map<string, AgentEntry>();
  #pass: Pass | null = null;
  #ending: Ending | null = null;
  #warnedOfSlip = false;
  /** The run's folder was cleaned away, so a replay writes the artifacts again. */
  #lacksArtifacts = false;

  constructor(
    dependencies: WorkflowDependencies,
    run: WorkflowRun,
    frozen: Frozen,
    journal: StepJournal,
    env: Environment,
  ) {
    this.#dependencies = dependencies;
    this.#run = run;
    this.#frozen = frozen;
    this.#env = env;
    this.journal = journal;
    this.#inheritedOrder = journal.lastOrder;
    this.#log = dependencies.store.logs.open(run.id);
    this.progress = new Progress(dependencies.store, run, frozen.phases);
    setMaxListeners(0, this.#stop.signal);
  }

  get isStopping(): boolean {
    return this.#ending !== null;
  }

  /** Never rejects. `beforeEnd` runs in the same tick as the record's last change. */
  async live(isResumed: boolean, beforeEnd: () => void): Promise<void> {
    const { timeoutMs } = this.#frozen.request;
    const callOff = timeoutMs
      ? watchDeadline(timeoutMs, this.progress.gate, () => this.isStopping || this.stop(timedOut(timeoutMs)))
      : null;
    let figures = {};
    try {
      await this.#workInPlace(isResumed).finally(() => {
        callOff?.();
        figures = this.progress.close();
        this.#log.close();
      });
    } catch (error) {
      const failed: Ending = { status: 'error', failure: toFailure(error), result: this.#ending?.result };
      if (!this.#ending || this.#ending.status === 'closed') this.#ending = failed;
    }
    beforeEnd();
    const agents = [...this.#agents.values()];
    endRun(this.#dependencies.store, this.#run.id, this.#frozen, this.#ending as Ending, figures, agents);
  }

  /** The first reason given is the one that the record keeps. */
  stop(ending: Ending): void {
    if (this.#ending) this.#stopAgain.abort();
    this.#ending ??= ending;
    this.#stop.abort();
    this.#pass?.abandon();
  }

  /** Runs the script again from its top, for it to see a change in the journal. Steps under way go on. */
  replay(): void {
    this.#pass?.abandon();
  }

  async #workInPlace(isResumed: boolean): Promise<void> {
    const { worktrees } = this.#dependencies.patches;
    const { id, cwd, isolated, package: own } = this.#run;
    if (own) this.#lacksArtifacts = makeRunFolder(own.runFolder);
    if (!isolated) return this.#workIn(resolveDirectory(cwd), isResumed);
    const opening = { env: this.#env, signal: this.#stop.signal, log: this.#log };
    await worktrees.workIn(id, opening, (directory) => this.#workIn(directory, isResumed));
  }

  async #workIn(cwd: string, isResumed: boolean): Promise<void> {
    const { journal, progress } = this;
    const shared = { run: this.#run, frozen: this.#frozen, env: this.#env, log: this.#log, signal: this.#stop.signal };
    const place = { ...this.#dependencies, ...shared, cwd, journal, progress };
    const hooks = new StandingHooks(place);
    const steps = new Steps(place, async () => isResumed && hooks.beforeResume());
    const owner: PassOwner = {
      journal,
      perform: (call) => steps.perform(call),
      isUnderWay: (call) => steps.isUnderWay(call),
      isWork: (call) => !this.#run.dryRun && isWork(call),
      asked: (call) => this.#asked(call),
      delivered: (call, result, replayed) => this.#delivered(call, result, replayed),
      enteredPhase: (title) => progress.enter(title),
      changedState: (phase, state) => progress.setState(phase, state),
      keepHooks: (kept) => hooks.keep(kept),
      log: (level, text) => this.#note(level, text),
    };
    try {
      while (!this.#ending) {
        this.#agents.clear();
        progress.recount();
        this.#pass = new Pass(this.#startScript(cwd), owner, !this.#pass && this.#inheritedOrder === 0);
        const ending = await this.#pass.run();
        if (ending) this.#ending ??= { ...ending, status: ending.failure ? 'error' : 'closed' };
      }
    } finally {
      this.#stop.abort();
      await steps.stop((id) => this.#stopAgent(id));
    }
    await hooks.afterEnd(this.#ending.status, this.#stopAgain.signal);
    const unfinished = [...this.#agents.values()].filter(({ result }) => !result).length;
    if (unfinished > 0 && this.#ending.status === 'closed') {
      this.#note(
        'warning',
        `The script returned without waiting for ${unfinished} of its agents, so they were stopped.`,
      );
    }
  }

  #stopAgent(id: string): Promise<void> {
    const { agents } = this.#dependencies;
    return this.#ending?.status === 'lost' ? agents.interrupt(id) : agents.cancel(id);
  }

  #startScript(cwd: string): RunningScript {
    const { file, args, dialect, request } = this.#frozen;
    const { id, access, dryRun } = this.#run;
    const input: ScriptInput = {
      file,
      body: bodyOf(this.#frozen),
      args,
      task: this.#dependencies.store.runs.field(id, 'task') ?? '',
      cwd,
      model: request.model,
      access,
      inRepository: findRepository(cwd) !== null,
      dryRun,
      limits: request.limits,
      agentTimeoutMs: request.agentTimeoutMs,
      timeoutMs: request.timeoutMs,
      package: this.#frozen.package && inputOf(this.#frozen.package, runFolderOf(this.#dependencies.store, this.#run)),
    };
    return dialect === 'module' ? startModule(input, id, this.#env) : startSandbox(input);
  }

  #asked(call: StepCall): void {
    if (!isAgentCall(call)) return;
    this.#agents.set(call.key, { call });
    this.progress.count(call.phase, 'total');
    const slip = !this.#warnedOfSlip && call.step.type === 'agent' && SLIP.exec(call.step.prompt);
    if (!slip) return;
    this.#warnedOfSlip = true;
    const excerpt = slip.input.slice(Math.max(0, slip.index - 40), slip.index + slip[0].length);
    this.#note('warning', `A prompt seems to lack a value: "${excerpt}". Check the arguments.`);
  }

  #delivered(call: StepCall, result: StepResult, replayed: boolean): void {
    if (replayed && this.#lacksArtifacts && call.step.type === 'artifact' && !result.failure) {
      saveArtifact(runFolderOf(this.#dependencies.store, this.#run), call.step.name, call.step.text);
    }
    const entry = this.#agents.get(call.key);
    if (!entry) return;
    entry.result = result;
    const { borrowed, skipped } = this.journal.get(call.key);
    this.progress.count(call.phase, result.failure ? 'failed' : 'done');
    if (!result.failure && !skipped && (borrowed || result.order <= this.#inheritedOrder)) this.progress.countReused();
    if (result.failure && !replayed) this.#note('error', `${nameOf(entry)} failed: ${result.failure.message}`);
  }

  #note(level: LogLevel, text: string): void {
    this.#log.add({ type: 'notice', level, text });
  }
}
