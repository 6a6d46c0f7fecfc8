import { EventEmitter, once } from 'node:events';
import PQueue from 'p-queue';
import type { Usage, WorkflowLimits, WorkflowRun } from '../../contract/index.ts';

type Limit = Exclude<WorkflowRun['limitReached'], 'tryFirst' | null>;

/** Holds back a run's next agent while the run is paused or at a limit. Agents that are working go on. */
export class Gate extends EventEmitter<{ held: []; opened: [] }> {
  limits: WorkflowLimits;
  paused = false;
  /** Set once an agent has been held back, since a run that ends at its limit has no need of more. */
  limitReached: Limit | null = null;
  /** Agents that have been let through, over the whole life of the run. */
  launched: number;
  readonly #usage: () => Usage;

  constructor(limits: WorkflowLimits, launched: number, usage: () => Usage) {
    super();
    this.setMaxListeners(0);
    this.limits = limits;
    this.launched = launched;
    this.#usage = usage;
  }

  pause(): void {
    this.paused = true;
    this.emit('held');
  }

  open(limits: WorkflowLimits): void {
    this.limits = limits;
    this.paused = false;
    this.limitReached = null;
    this.emit('opened');
  }

  /** A queue that keeps to `maxConcurrent`, also when a resume changes that. */
  newQueue(): PQueue {
    const queue = new PQueue({ concurrency: this.limits.maxConcurrent });
    this.on('opened', () => {
      queue.concurrency = this.limits.maxConcurrent;
    });
    return queue;
  }

  async whileNotPaused(signal: AbortSignal): Promise<void> {
    while (this.paused) await once(this, 'opened', { signal });
  }

  /** An agent that is resumed was counted when it first started. */
  async admit(isNew: boolean, signal: AbortSignal): Promise<void> {
    while (this.paused || this.#holds(isNew)) await once(this, 'opened', { signal });
    if (isNew) this.launched++;
  }

  #holds(isNew: boolean): boolean {
    const limit = this.#limitAt(isNew);
    if (limit && !this.limitReached) {
      this.limitReached = limit;
      this.emit('held');
    }
    return limit !== null;
  }

  #limitAt(isNew: boolean): Limit | null {
    const { maxAgents, maxTokens, maxCost } = this.limits;
    const { totalTokens, cost } = this.#usage();
    if (isNew && this.launched >= maxAgents) return 'maxAgents';
    if (maxTokens !== null && totalTokens >= maxTokens) return 'maxTokens';
    // An unknown cost cannot be shown to be under the limit.
    return maxCost !== null && (cost === null || cost >= maxCost) ? 'maxCost' : null;
  }
}

/** Why the run has stopped, and how to go on. */
export function explainLimit(
  { id, usage }: Pick<WorkflowRun, 'id' | 'usage'>,
  limit: Limit | 'tryFirst',
  limits: WorkflowLimits,
) {
  if (limit === 'tryFirst')
    return `The trial has ended. Release the rest with \`zsw resume --id ${id} --try-first none\`.`;
  if (limit === 'maxCost' && usage.cost === null) {
    return 'Paused: a model has no known price, so the cost limit cannot be kept. Resume without it, or abort the run.';
  }
  const [amount, flag] = {
    maxAgents: [`${limits.maxAgents} agents`, '--max-agents'],
    maxTokens: [`${limits.maxTokens} tokens`, '--max-tokens'],
    maxCost: [`$${limits.maxCost}`, '--max-cost'],
  }[limit];
  return `Paused at the limit of ${amount}. Raise it with \`zsw resume --id ${id} ${flag} N\`.`;
}
