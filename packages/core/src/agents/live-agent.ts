import {
  type AgentRun,
  type Delivery,
  type Environment,
  type Failure,
  type Status,
  toFailure,
} from '../contract/index.ts';
import type { TurnOutcome } from '../engines/engine.ts';
import type { InboxMessage } from '../store/inbox.ts';
import type { RunLog } from '../store/run-log.ts';
import { replaceFile } from '../system/files.ts';
import { markedEnv } from '../system/processes.ts';
import { resolveDirectory } from '../system/project.ts';
import { Conversation } from './conversation.ts';
import type { AgentDependencies, Parent } from './dependencies.ts';
import { Recorder } from './recorder.ts';
import type { Scheduler } from './scheduler.ts';
import { specOf } from './spec.ts';
import { structuredAnswer } from './structured-answer.ts';

export interface EarlyEnding {
  status: Extract<Status, 'cancelled' | 'timeout' | 'error' | 'lost'>;
  failure: Failure | null;
}

const timedOut = (ms: number): EarlyEnding => ({
  status: 'timeout',
  failure: {
    code: 'timed_out',
    message: `The turn took longer than its limit of ${ms} ms.`,
    remedy: 'Resume it, or start again with a longer --timeout-ms.',
  },
});

/** An agent from the moment it is queued until its inbox is empty or something ends it. */
export class LiveAgent {
  readonly #dependencies: AgentDependencies;
  readonly #run: AgentRun;
  readonly #env: Environment;
  readonly #stop = new AbortController();
  #early: EarlyEnding | null = null;
  #conversation: Conversation | null = null;
  #answer: TurnOutcome | null = null;

  constructor(dependencies: AgentDependencies, run: AgentRun, env: Environment) {
    this.#dependencies = dependencies;
    this.#run = run;
    this.#env = env;
  }

  /** Never rejects. `beforeEnd` runs in the same tick as the last look at the inbox, so no message falls between. */
  async live(scheduler: Scheduler, parent: Parent | undefined, beforeEnd: () => void): Promise<void> {
    const { runs, inbox } = this.#dependencies.store;
    const { id, launchedAt } = this.#run;
    const { signal } = this.#stop;
    let releaseSlot = (): void => {};
    try {
      releaseSlot = await scheduler.admit(this.#run, parent?.queue ?? scheduler.subagents, signal);
      await parent?.beforeLaunch?.(signal);
      signal.throwIfAborted();
      runs.update(id, { status: 'running', waitingFor: null, launchedAt: launchedAt ?? Date.now() });
      do await this.#round();
      while (!this.#early && inbox.list(id).length > 0);
    } catch (error) {
      this.#fail(error);
    }
    if (this.#answer?.failure?.code === 'auth_failed') scheduler.loginRefused(this.#run, this.#answer.failure);
    beforeEnd();
    this.#end();
    releaseSlot();
  }

  /** The first reason given is the one that the record keeps. */
  stop(ending: EarlyEnding): void {
    this.#early ??= ending;
    this.#stop.abort();
  }

  async offer(message: InboxMessage): Promise<Delivery> {
    return this.#conversation?.offer(message) ?? 'queued';
  }

  resize(columns: number, rows: number): void {
    this.#conversation?.resize(columns, rows);
  }

  get isStopping(): boolean {
    return this.#early !== null;
  }

  #fail(error: unknown): void {
    this.stop({ status: 'error', failure: toFailure(error) });
  }

  async #round(): Promise<void> {
    const { store, worktrees } = this.#dependencies;
    const { id, isolated, conversation } = this.#run;
    const log = store.logs.open(id);
    try {
      if (!isolated) return await this.#answerIn(resolveDirectory(this.#run.cwd), log);
      const cwd = await worktrees.open(id, { env: this.#env, signal: this.#stop.signal, log });
      await this.#answerIn(cwd, log).catch((error) => this.#fail(error));
      await worktrees.capture(id, this.#env);
      const goesOn = !this.#early && (conversation || store.inbox.list(id).length > 0);
      if (goesOn) return;
      // The work is safe in the patch by now, so a worktree that lingers is no failure.
      await worktrees.release(id, this.#env).catch((error) => store.logs.note(id, 'warning', toFailure(error).message));
    } finally {
      log.close();
    }
  }

  async #answerIn(cwd: string, log: RunLog): Promise<void> {
    const { store, engines, guards, trust, engineEnv } = this.#dependencies;
    const { id: runId, project, access, model, thinking, runnerKind, timeoutMs } = this.#run;
    const spec = specOf(store.runs, runId);
    const { signal } = this.#stop;
    const env = await engineEnv(project, this.#env);
    const guard = guards.open({ runId, cwd, access, env: markedEnv(this.#env, runId), signal });
    const recorder = new Recorder(store, runId, log);
    const deadline = timeoutMs ? setTimeout(() => this.stop(timedOut(timeoutMs)), timeoutMs) : undefined;
    try {
      const place = { runId, cwd, env, stateDir: store.paths.runDir(runId), projectTrusted: trust.isTrusted(project) };
      const conversation = new Conversation({
        store,
        recorder,
        engine: engines.get(this.#run.engine),
        setting: { ...spec, ...place, runner: runnerKind, model: model ?? '', thinking, guard, signal },
        onFault: (error) => this.#fail(error),
      });
      this.#conversation = conversation;
      const outcome = await conversation.next();
      this.#keep(spec.schema ? await structuredAnswer(conversation, spec.schema, outcome, signal) : outcome);
    } finally {
      this.#conversation = null;
      clearTimeout(deadline);
      recorder.close();
      await guard.close();
    }
  }

  #keep(answer: TurnOutcome): void {
    const { database, runs, paths } = this.#dependencies.store;
    const { id } = this.#run;
    this.#answer = answer;
    if (answer.failure) this.stop({ status: 'error', failure: answer.failure });
    // A turn that ended early with nothing to say leaves the answer before it in place.
    if (this.#early && !answer.text) return;
    replaceFile(paths.outputFile(id), answer.text);
    database.transaction(() => {
      runs.setField(id, 'structured', answer.structured);
      if (answer.structured !== undefined) this.#dependencies.store.search.index(id, 'output', answer.text);
      if (!this.#early) runs.update(id, { rounds: runs.get(id, 'agent').rounds + 1 });
    });
  }

  #end(): void {
    const { runs, search } = this.#dependencies.store;
    const { id, conversation } = this.#run;
    const ending = this.#early ?? ({ status: conversation ? 'idle' : 'closed', failure: null } as const);
    runs.end(id, { ...ending, quietSince: null }, () => {
      if (ending.failure) search.index(id, 'failure', ending.failure.message);
    });
  }
}
