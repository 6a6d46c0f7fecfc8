import {
  type AgentRun,
  type Delivery,
  type Environment,
  type Failure,
  type Status,
  toFailure,
} from '../contract/index.ts';
import type { TurnOutcome } from '../engines/engine.ts';
import { namedReset } from '../engines/shared/models/errors.ts';
import type { InboxMessage } from '../store/inbox.ts';
import type { RunLog } from '../store/run-log.ts';
import { unlessAborted } from '../system/abort.ts';
import { resolveDirectory } from '../system/project.ts';
import { askEngine } from './ask-engine.ts';
import type { Conversation } from './conversation.ts';
import type { AgentDependencies, Parent } from './dependencies.ts';
import type { Scheduler } from './scheduler.ts';
import type { Release } from './slots.ts';
import { beginAnswer, storeAnswer } from './stored-answer.ts';

/** With pauses that double up to five minutes, this is about half an hour of a provider saying no. */
const MAX_REFUSALS = 12;

export interface EarlyEnding {
  status: Extract<Status, 'cancelled' | 'timeout' | 'error' | 'lost'>;
  failure: Failure | null;
}

interface TakeOver {
  waitingFor: 'take-over' | 'resume';
  standingBy(): void;
  over: Promise<void>;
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
  readonly #scheduler: Scheduler;
  readonly #run: AgentRun;
  readonly #env: Environment;
  readonly #stop = new AbortController();
  #early: EarlyEnding | null = null;
  /** Stops the work in hand, but not the agent. */
  #pause = new AbortController();
  #takeOver: TakeOver | null = null;
  #unpause: (() => void) | null = null;
  #conversation: Conversation | null = null;
  #parent: Parent | undefined;
  /** Turns in a row that a rate limit ended. */
  #refusals = 0;

  constructor(dependencies: AgentDependencies, scheduler: Scheduler, run: AgentRun, env: Environment) {
    this.#dependencies = dependencies;
    this.#scheduler = scheduler;
    this.#run = run;
    this.#env = env;
  }

  /** Never rejects. `beforeEnd` runs in the same tick as the last look at the inbox, so no message falls between. */
  async live(parent: Parent | undefined, beforeEnd: () => void): Promise<void> {
    const { runs } = this.#dependencies.store;
    const { id } = this.#run;
    let release: Release | undefined;
    this.#parent = parent;
    do {
      try {
        while (this.#takeOver) {
          release?.();
          release = undefined;
          await this.#standBy(this.#takeOver);
        }
        if (!release || this.#refusals > 0) {
          release?.();
          release = await this.#scheduler.admit(this.#run, parent, this.#signal);
          this.#signal.throwIfAborted();
          const launchedAt = runs.get(id).launchedAt ?? Date.now();
          runs.update(id, { status: 'running', waitingFor: null, resumesAt: null, launchedAt });
        }
        await this.#round();
      } catch (error) {
        this.#fail(error);
      }
    } while (this.#hasMoreToDo);
    if (this.#early) await this.#dependencies.guards.release(id).catch(console.error);
    beforeEnd();
    this.#end();
    release?.();
    this.#takeOver?.standingBy();
  }

  /** Stops the turn, and carries on when the take-over is `over`. Settles once the conversation has no writer. */
  makeWay(over: Promise<void>, waitingFor: TakeOver['waitingFor'] = 'take-over'): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.unpause();
    this.#takeOver = { waitingFor, standingBy: resolve, over };
    this.#pause.abort();
    return promise;
  }

  /** Makes way for nobody, until it is unpaused or taken over. */
  async pause(): Promise<void> {
    if (this.#unpause) return;
    const { promise: over, resolve } = Promise.withResolvers<void>();
    const stopped = this.makeWay(over, 'resume');
    this.#unpause = resolve;
    await Promise.race([stopped, over]);
  }

  unpause(): void {
    this.#unpause?.();
    this.#unpause = null;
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

  isInPrompt(message: InboxMessage): boolean {
    return this.#conversation?.isInPrompt(message) ?? false;
  }

  get isStopping(): boolean {
    return this.#early !== null;
  }

  get #signal(): AbortSignal {
    return AbortSignal.any([this.#stop.signal, this.#pause.signal]);
  }

  get #hasMoreToDo(): boolean {
    if (this.#early) return false;
    return (
      this.#takeOver !== null || this.#refusals > 0 || this.#dependencies.store.inbox.list(this.#run.id).length > 0
    );
  }

  #fail(error: unknown): void {
    if (error !== this.#pause.signal.reason) this.stop({ status: 'error', failure: toFailure(error) });
  }

  async #standBy({ waitingFor, standingBy, over }: TakeOver): Promise<void> {
    const { runs } = this.#dependencies.store;
    this.#takeOver = null;
    this.#pause = new AbortController();
    standingBy();
    runs.update(this.#run.id, { waitingFor, resumesAt: null, quietSince: null });
    await unlessAborted(over, this.#stop.signal);
    runs.update(this.#run.id, { waitingFor: 'slot' });
  }

  async #round(): Promise<void> {
    const { store, worktrees, engines } = this.#dependencies;
    const { id, isolated, conversation, engine } = this.#run;
    const log = store.logs.open(id);
    try {
      if (!isolated) return await this.#answerIn(resolveDirectory(this.#run.cwd), log);
      await worktrees.workIn(
        id,
        { env: this.#env, signal: this.#stop.signal, log, needsCopies: engines.get(engine).readsUnchecked },
        (cwd) => this.#answerIn(cwd, log).catch((error) => this.#fail(error)),
        () => this.#hasMoreToDo || (conversation && !this.#early),
      );
    } finally {
      log.close();
    }
  }

  async #answerIn(cwd: string, log: RunLog): Promise<void> {
    const { id, timeoutMs } = this.#run;
    if (!beginAnswer(this.#dependencies.store, id)) return;
    const deadline = timeoutMs ? setTimeout(() => this.stop(timedOut(timeoutMs)), timeoutMs) : undefined;
    await askEngine(this.#dependencies, {
      run: this.#run,
      env: this.#env,
      signal: this.#signal,
      cwd,
      log,
      onConversation: (conversation) => {
        this.#conversation = conversation;
      },
      onFault: (error) => this.#fail(error),
      onRateLimit: (retryAt) => this.#scheduler.providerOf(this.#run).retrying(retryAt),
      onAnswer: (answer) => {
        clearTimeout(deadline);
        if (this.#takeOver || this.#waitsOut(answer, log)) return;
        if (answer.failure) this.stop({ status: 'error', failure: answer.failure });
        storeAnswer(this.#dependencies.store, id, answer, !this.#early);
      },
    }).finally(() => clearTimeout(deadline));
  }

  /** Tells the scheduler how the provider took the turn. True if a rate limit ended it and the agent will try again. */
  #waitsOut({ failure, retryAt }: TurnOutcome, log: RunLog): boolean {
    const provider = this.#scheduler.providerOf(this.#run);
    if (failure?.code === 'auth_failed') this.#scheduler.loginRefused(this.#run, this.#parent, failure);
    if (failure?.code !== 'rate_limited') {
      this.#refusals = 0;
      if (!failure && !this.#early) provider.succeeded();
      return false;
    }
    provider.refused(retryAt ?? namedReset(failure.message));
    if (++this.#refusals > MAX_REFUSALS) return false;
    log.add({ type: 'notice', level: 'warning', text: `${failure.message} Waiting for the limit to pass.` });
    return true;
  }

  #end(): void {
    const { runs, search } = this.#dependencies.store;
    const { id, conversation } = this.#run;
    const ending = this.#early ?? ({ status: conversation ? 'idle' : 'closed', failure: null } as const);
    runs.end(id, { ...ending, resumesAt: null, quietSince: null }, () => {
      if (ending.failure) search.index(id, 'failure', ending.failure.message);
    });
  }
}
