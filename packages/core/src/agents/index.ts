import {
  type AgentAttempts,
  type AgentRun,
  type AgentStart,
  type Delivery,
  type Environment,
  endedEarly,
  INTERRUPTED,
  ZswError,
} from '../contract/index.ts';
import type { Engine } from '../engines/engine.ts';
import type { AgentDependencies, Parent } from './dependencies.ts';
import { type EarlyEnding, LiveAgent } from './live-agent.ts';
import { type AgentPlan, planAgent, resolveModel } from './plan.ts';
import { checkCapabilities } from './routing.ts';
import { Scheduler } from './scheduler.ts';
import { specOf } from './spec.ts';
import { readAnswer } from './stored-answer.ts';

export { answerCheck } from './answer-schema.ts';
export { Consoles } from './consoles/index.ts';
export type { Declared, Parent } from './dependencies.ts';
export { checkCapabilities, route } from './routing.ts';
export { type OpenedServers, openedServersOf } from './servers.ts';
export type { AgentSpec, Session } from './spec.ts';

const MAX_WAITING_MESSAGES = 1000;

/** Starts, continues and stops agents, whether they are subagents or a workflow's. */
export class Agents {
  readonly #dependencies: AgentDependencies;
  readonly #scheduler: Scheduler;
  readonly #live = new Map<string, LiveAgent>();
  /** Each settles when the user hands the conversation back. */
  readonly #takenOver = new Map<string, Promise<void>>();
  #shuttingDown = false;

  constructor(dependencies: AgentDependencies) {
    this.#dependencies = dependencies;
    this.#scheduler = new Scheduler(dependencies.store, dependencies.approvals);
  }

  /** A request that cannot be met throws before anything is stored. */
  async start(request: AgentStart, env: Environment, parent?: Parent): Promise<AgentRun> {
    return this.#create(await planAgent(this.#dependencies, request, env, parent), env, parent);
  }

  /** One task several times, each in its own worktree, taking `engines` and `models` in turn. Either all start or none. */
  async attempt({ attempts, engines, models, ...request }: AgentAttempts, env: Environment): Promise<AgentRun[]> {
    const requests = Array.from({ length: attempts }, (_, index) => ({
      ...request,
      engine: engines[index % engines.length] ?? request.engine,
      model: models[index % models.length] ?? request.model,
      worktree: true,
    }));
    const plans = await Promise.all(requests.map((each) => planAgent(this.#dependencies, each, env)));
    const attemptGroup = crypto.randomUUID();
    return plans.map((plan) => this.#create({ ...plan, run: { ...plan.run, attemptGroup } }, env));
  }

  async message(id: string, text: string, env: Environment): Promise<{ run: AgentRun; delivery: Delivery }> {
    const { runs, inbox } = this.#dependencies.store;
    const { engine } = runs.get(id, 'agent');
    specOf(runs, id);
    checkCapabilities(this.#dependencies.engines.get(engine), { resume: true });
    while (this.#live.get(id)?.isStopping) await runs.settled(id);
    if (inbox.list(id).length >= MAX_WAITING_MESSAGES) {
      const message = `${id} already has ${MAX_WAITING_MESSAGES} messages waiting.`;
      throw new ZswError('limit_exceeded', message, 'Let it catch up, or cancel it.');
    }
    const live = this.#live.get(id);
    if (!live) {
      const run = this.#reopen(id, env, undefined, () => inbox.add(id, text));
      return { run, delivery: this.#takenOver.has(id) ? 'queued' : 'new-turn' };
    }
    const delivery = await live.offer(inbox.add(id, text));
    return { run: runs.get(id, 'agent'), delivery };
  }

  async pause(id: string): Promise<AgentRun> {
    const { store, engines } = this.#dependencies;
    const { status, engine } = store.runs.get(id, 'agent');
    const live = this.#live.get(id);
    if (!live || this.#takenOver.has(id)) {
      const state = live ? 'taken over' : status;
      throw new ZswError('wrong_status', `${id} is ${state}, so there is nothing to pause.`, 'See `zsw list`.');
    }
    // Going on is another turn of the same conversation.
    if (status === 'running') checkCapabilities(engines.get(engine), { resume: true });
    await live.pause();
    return store.runs.get(id, 'agent');
  }

  /** Carries on an agent that is paused or ended early. Any other is returned as it is. */
  resume(id: string, env: Environment, parent?: Parent): AgentRun {
    const run = this.#dependencies.store.runs.get(id, 'agent');
    this.#live.get(id)?.unpause();
    return endedEarly(run.status) ? this.#reopen(id, env, parent) : run;
  }

  /**
   * Gives the conversation to `user` as its only writer. An agent that was working, or is given work meanwhile,
   * goes on afterwards.
   */
  async takeOver(id: string, user: () => Promise<void>): Promise<void> {
    const { promise: over, resolve } = Promise.withResolvers<void>();
    this.#takenOver.set(id, over);
    try {
      await this.#live.get(id)?.makeWay(over);
      await user();
    } finally {
      this.#takenOver.delete(id);
      resolve();
    }
  }

  /** Settles once the agent's processes are gone and its work is captured. Does nothing to one that is not live. */
  async cancel(id: string): Promise<void> {
    if (!this.#live.has(id)) return;
    await this.interrupt(id, { status: 'cancelled', failure: null });
    if (!this.#live.has(id)) this.#withdrawMessages(id);
  }

  /** Stops a live agent, keeping its waiting messages for when it is resumed. */
  async interrupt(id: string, ending: EarlyEnding = { status: 'lost', failure: INTERRUPTED }): Promise<void> {
    this.#live.get(id)?.stop(ending);
    await this.#dependencies.store.runs.settled(id);
  }

  async interruptAll(): Promise<void> {
    this.#shuttingDown = true;
    await Promise.all([...this.#live.keys()].map((id) => this.interrupt(id)));
  }

  resolveModel(engine: Engine, wanted: string, project: string, env: Environment): Promise<string> {
    return resolveModel(this.#dependencies, engine, wanted, project, env);
  }

  waitingMessages(id: string): string[] {
    const inbox = this.#dependencies.store.inbox.list(id);
    return inbox.filter((message) => !this.#live.get(id)?.isInPrompt(message)).map(({ text }) => text);
  }

  answerOf(id: string): { text: string; structured: unknown } {
    return readAnswer(this.#dependencies.store, id);
  }

  resize(id: string, columns: number, rows: number): void {
    this.#live.get(id)?.resize(columns, rows);
  }

  #create({ run: fields, task, spec, session, worktree }: AgentPlan, env: Environment, parent?: Parent): AgentRun {
    const { store, worktrees } = this.#dependencies;
    const run: AgentRun = { id: store.runs.newId('agent'), ...fields, ...this.#placeInQueue(fields, parent) };
    store.database.transaction(() => {
      store.runs.create(run, task);
      store.runs.setField(run.id, 'spec', spec);
      if (session) store.runs.setField(run.id, 'session', session);
      if (worktree) worktrees.assign(run.id, worktree);
      store.inbox.add(run.id, task);
      store.search.index(run.id, 'task', `${task}\n${run.slug}`);
      parent?.onCreate?.(run);
    });
    return this.#launch(run, env, parent);
  }

  #reopen(id: string, env: Environment, parent?: Parent, alongside?: () => void): AgentRun {
    const { database, runs } = this.#dependencies.store;
    specOf(runs, id);
    database.transaction(() => {
      alongside?.();
      runs.update(id, { ...this.#placeInQueue(runs.get(id), parent), endedAt: null, failure: null });
    });
    return this.#launch(runs.get(id, 'agent'), env, parent);
  }

  #placeInQueue(run: Pick<AgentRun, 'engine' | 'model'>, parent?: Parent): Pick<AgentRun, 'status' | 'waitingFor'> {
    if (this.#shuttingDown) throw ZswError.from(INTERRUPTED);
    const startsAtOnce = this.#scheduler.makeRoomFor(run) && !parent;
    return startsAtOnce ? { status: 'running', waitingFor: null } : { status: 'created', waitingFor: 'slot' };
  }

  #launch(run: AgentRun, env: Environment, parent?: Parent): AgentRun {
    const agent = new LiveAgent(this.#dependencies, this.#scheduler, run, env);
    this.#live.set(run.id, agent);
    const takeOver = this.#takenOver.get(run.id);
    if (takeOver) void agent.makeWay(takeOver);
    void agent.live(parent, () => this.#live.delete(run.id));
    return run;
  }

  /** Cancelling takes back follow-ups. A task that never reached the engine stays, or a later message would lack it. */
  #withdrawMessages(id: string): void {
    const { runs, inbox, logs } = this.#dependencies.store;
    const task = runs.field<string>(id, 'task');
    for (const message of inbox.list(id).filter(({ text }) => text !== task)) {
      inbox.remove(message);
      logs.note(id, 'warning', `Cancelled before this message was delivered: ${message.text}`);
    }
  }
}
