import PQueue from 'p-queue';
import type { Approvals } from '../access/index.ts';
import { type AgentRun, type Failure, ZswError } from '../contract/index.ts';
import type { Runs } from '../store/runs.ts';

type ReleaseSlot = () => void;

/** One refused login, shared by all the agents that were queued behind it. */
interface LoginHold {
  failure: Failure;
  /** One agent asks at a time, so the user sees one item however many wait. */
  asking: PQueue;
  goOn: boolean | null;
}

interface Waiting {
  provider: string;
  hold: LoginHold | null;
}

const providerOf = ({ engine, model }: AgentRun): string => `${engine}/${model?.split('/')[0]}`;

/** `signal` only withdraws from the queue. A slot once taken stays taken until the agent's processes are gone. */
function takeSlot(queue: PQueue, signal: AbortSignal): Promise<ReleaseSlot> {
  signal.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<ReleaseSlot>();
  const withdrawal = new AbortController();
  const withdraw = (): void => withdrawal.abort(signal.reason);
  const occupy = (): Promise<void> => {
    signal.removeEventListener('abort', withdraw);
    return new Promise((release) => resolve(release));
  };
  signal.addEventListener('abort', withdraw);
  queue.add(occupy, { signal: withdrawal.signal }).catch(reject);
  return promise;
}

/** Decides when a queued agent may start: first come, first served, unless its provider has refused the login. */
export class Scheduler {
  /** Subagents' slots. Each workflow has its own. */
  readonly subagents = new PQueue();
  readonly #runs: Runs;
  readonly #approvals: Approvals;
  readonly #waiting = new Set<Waiting>();

  constructor(runs: Runs, approvals: Approvals) {
    this.#runs = runs;
    this.#approvals = approvals;
  }

  async admit(run: AgentRun, queue: PQueue, signal: AbortSignal): Promise<ReleaseSlot> {
    const waiting: Waiting = { provider: providerOf(run), hold: null };
    this.#waiting.add(waiting);
    try {
      while (true) {
        const release = await takeSlot(queue, signal);
        const { hold } = waiting;
        if (!hold) return release;
        release();
        waiting.hold = null;
        await this.#awaitLogin(run.id, hold, signal);
      }
    } finally {
      this.#waiting.delete(waiting);
    }
  }

  /** Agents already queued for that provider would fail the same way. Ones started later may have a new login. */
  loginRefused(run: AgentRun, failure: Failure): void {
    const affected = [...this.#waiting].filter(({ provider }) => provider === providerOf(run));
    const hold = { failure, asking: new PQueue({ concurrency: 1 }), goOn: null };
    for (const waiting of affected) waiting.hold ??= hold;
  }

  async #awaitLogin(id: string, hold: LoginHold, signal: AbortSignal): Promise<void> {
    this.#runs.update(id, { waitingFor: 'answer' });
    const ask = async (): Promise<void> => {
      if (hold.goOn !== null) return;
      const subject = 'Start the queued agents now? Log in again first.';
      const reason = `${hold.failure.message} ${hold.failure.remedy}`;
      const { decision } = await this.#approvals.ask(id, { kind: 'sign-off', subject, reason }, signal);
      hold.goOn = decision !== 'deny';
    };
    await hold.asking.add(ask, { signal });
    if (!hold.goOn) throw ZswError.from(hold.failure);
    this.#runs.update(id, { waitingFor: 'slot' });
  }
}
