import PQueue from 'p-queue';
import type { Approvals } from '../access/index.ts';
import type { AgentRun, Failure } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import type { Parent } from './dependencies.ts';
import { LoginHold } from './login-hold.ts';
import { Provider } from './provider.ts';
import { hasRoom, type Release, takeSlot } from './slots.ts';

/** An agent that has queued once already goes ahead of those that have not. */
const RETURNING = 1;

interface Waiting {
  provider: Provider;
  hold: LoginHold | undefined;
}

/** Decides when an agent may work: it needs room in its engine, a slot in its queue, and a provider that takes it. */
export class Scheduler {
  readonly #store: Store;
  readonly #approvals: Approvals;
  /** Each workflow has slots of its own. */
  readonly #subagents = new PQueue();
  readonly #engines = new Map<string, PQueue>();
  readonly #providers = new Map<string, Provider>();
  readonly #waiting = new Set<Waiting>();
  /** By a workflow's slots, which last until it ends. What its script has yet to start is as good as queued. */
  readonly #workflowHolds = new WeakMap<PQueue, Map<Provider, LoginHold>>();

  constructor(store: Store, approvals: Approvals) {
    this.#store = store;
    this.#approvals = approvals;
  }

  /** Takes up the current settings, and says whether a subagent like `run` would start at once. */
  makeRoomFor(run: Pick<AgentRun, 'engine' | 'model'>): boolean {
    const { maxConcurrent, engines } = this.#store.settings.read();
    const engine = this.#engineQueue(run.engine);
    this.#subagents.concurrency = maxConcurrent;
    engine.concurrency = engines[run.engine]?.concurrency ?? Infinity;
    return [engine, this.#subagents, this.providerOf(run).queue].every(hasRoom);
  }

  providerOf({ engine, model }: Pick<AgentRun, 'engine' | 'model'>): Provider {
    const name = `${engine}/${model?.includes('/') ? model.split('/')[0] : ''}`;
    if (!this.#providers.has(name)) this.#providers.set(name, new Provider());
    return this.#providers.get(name) as Provider;
  }

  /** An agent that waits for its provider or for a login holds no slot meanwhile, so others' agents go on. */
  async admit(run: AgentRun, parent: Parent | undefined, signal: AbortSignal): Promise<Release> {
    const provider = this.providerOf(run);
    const waiting: Waiting = { provider, hold: this.#holdsOf(parent).get(provider) };
    const held: Release[] = [];
    const releaseAll = (): void => {
      for (const release of held.splice(0)) release();
    };
    const takeSlots = async (priority: number): Promise<void> => {
      // The narrowest first: a paused workflow must hold nothing that others need, nor a full engine the shared slots.
      if (parent) held.push(await takeSlot(parent.queue, signal, priority));
      await parent?.beforeLaunch?.(signal);
      held.push(await takeSlot(this.#engineQueue(run.engine), signal, priority));
      if (!parent) held.push(await takeSlot(this.#subagents, signal, priority));
    };
    this.#waiting.add(waiting);
    try {
      await takeSlots(0);
      while (true) {
        if (waiting.hold?.isInForce) {
          releaseAll();
          await this.#awaitLogin(run.id, waiting, signal);
          await takeSlots(RETURNING);
        } else if (hasRoom(provider.queue)) {
          held.push(await takeSlot(provider.queue, signal));
          return releaseAll;
        } else {
          releaseAll();
          this.#store.runs.update(run.id, { waitingFor: 'rate-limit', resumesAt: provider.resumesAt });
          held.push(await takeSlot(provider.queue, signal));
          await takeSlots(RETURNING);
          if (!waiting.hold?.isInForce && provider.resumesAt === null) return releaseAll;
        }
      }
    } catch (error) {
      releaseAll();
      throw error;
    } finally {
      this.#waiting.delete(waiting);
    }
  }

  /** Agents already queued for that provider would fail the same way. Ones started later may have a new login. */
  loginRefused(run: AgentRun, parent: Parent | undefined, failure: Failure): void {
    const provider = this.providerOf(run);
    const queued = [...this.#waiting].filter((waiting) => waiting.provider === provider);
    const hold = queued.find((waiting) => waiting.hold?.isInForce)?.hold ?? new LoginHold(this.#approvals, failure);
    for (const waiting of queued) if (!waiting.hold?.isInForce) waiting.hold = hold;
    const holds = this.#holdsOf(parent);
    if (!holds.get(provider)?.isInForce) holds.set(provider, hold);
  }

  #holdsOf(parent: Parent | undefined): Map<Provider, LoginHold> {
    const holds = (parent && this.#workflowHolds.get(parent.queue)) ?? new Map();
    if (parent) this.#workflowHolds.set(parent.queue, holds);
    return holds;
  }

  async #awaitLogin(id: string, waiting: Waiting, signal: AbortSignal): Promise<void> {
    this.#store.runs.update(id, { waitingFor: 'answer' });
    await waiting.hold?.wait(id, signal);
    this.#store.runs.update(id, { waitingFor: 'slot' });
  }

  #engineQueue(id: string): PQueue {
    if (!this.#engines.has(id)) this.#engines.set(id, new PQueue());
    return this.#engines.get(id) as PQueue;
  }
}
