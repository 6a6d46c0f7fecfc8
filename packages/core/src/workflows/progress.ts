import type {
  AgentRun,
  PackageProgress,
  PhaseProgress,
  PhaseState,
  Run,
  Settings,
  Usage,
  WorkflowRun,
} from '../contract/index.ts';
import { addUsage, NO_USAGE } from '../contract/usage.ts';
import type { Store } from '../store/index.ts';
import type { RunUpdate } from '../store/runs.ts';
import { explainLimit, Gate } from './limits/gate.ts';
import { Trial } from './limits/trial.ts';

const PUBLISH_EVERY_MS = 100;
/** The record is rewritten with every update, so it must stay small. Later phases share one entry. */
const MAX_PHASES = 200;
const LATER_PHASES = 'Later phases';
const LARGE_RUN_TOKENS = 1_500_000;
export const LARGE_RUN_AGENTS: Record<Settings['workflow']['sizeGuideline'], number> = {
  small: 5,
  medium: 25,
  large: 50,
  unrestricted: Infinity,
};

const usageAdded = ({ usage }: Run, { usage: before }: Pick<Run, 'usage'>): Usage => ({
  inputTokens: usage.inputTokens - before.inputTokens,
  outputTokens: usage.outputTokens - before.outputTokens,
  totalTokens: usage.totalTokens - before.totalTokens,
  cost: usage.cost === null ? null : usage.cost - (before.cost ?? 0),
});

/** Keeps a live run's figures in memory, and writes them to its record a few times a second. */
export class Progress {
  readonly gate: Gate;
  readonly trial: Trial;
  readonly #store: Store;
  readonly #id: string;
  readonly #largeRunAgents: number;
  readonly #phases = new Map<string, PhaseProgress>();
  /** Agents that wait for the user. */
  readonly #asking = new Set<string>();
  /** Agents that wait out a rate limit, and until when. */
  readonly #limited = new Map<string, number>();
  readonly #working = new Set<string>();
  #usage: Usage;
  #package: PackageProgress | undefined;
  #reused = 0;
  #sizeWarning: string | null;
  #timer: NodeJS.Timeout | undefined;

  constructor(store: Store, run: WorkflowRun, phases: string[]) {
    const children = store.runs.children(run.id);
    const launched = children.filter((child) => child.launchedAt !== null && !(child as AgentRun).reusedFrom);
    this.#store = store;
    this.#id = run.id;
    this.#largeRunAgents = LARGE_RUN_AGENTS[store.settings.read().workflow.sizeGuideline];
    this.#usage = children.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
    this.#sizeWarning = run.sizeWarning;
    this.#package = run.package;
    for (const title of phases) this.#phase(title);
    for (const child of children) if (child.status === 'running') this.#phaseOf(child).running++;
    this.gate = new Gate(run.limits, launched.length, () => this.#usage);
    this.trial = new Trial(
      this.gate,
      children.flatMap((child) => ((child as AgentRun).reusedFrom ? [] : this.#phaseOf(child).title)),
    );
    this.gate.on('held', () => this.#publishSoon()).on('opened', () => this.#publishSoon());
    store.runs.on('changed', this.#follow);
  }

  /** Gives the title that the phase is shown under. */
  enter(title: string): string {
    this.#publishSoon();
    return this.#phase(title).title;
  }

  count(title: string, figure: 'total' | 'done' | 'failed'): void {
    this.#phase(title)[figure]++;
    this.#publishSoon();
  }

  countReused(): void {
    this.#reused++;
  }

  setState(name: string, state: PhaseState): void {
    this.#changeStates((phase) => (phase.name === name ? state : phase.state));
    // The request is published at once, and must not come before this.
    if (state === 'sign-off') this.publish();
  }

  proposed(lessons: PackageProgress['lessons']): void {
    this.#package &&= { ...this.#package, lessons };
    this.publish();
  }

  /** For a script that starts again from its top. */
  recount(): void {
    for (const phase of this.#phases.values()) Object.assign(phase, { total: 0, done: 0, failed: 0 });
    this.#reused = 0;
    this.#changeStates(() => 'waiting');
  }

  publish(): WorkflowRun {
    const { runs, logs } = this.#store;
    const { paused, limits } = this.gate;
    const limitReached = this.gate.limitReached ?? (this.trial.awaitsRelease ? 'tryFirst' : null);
    const before = runs.get(this.#id, 'workflow');
    const figures = this.#figures();
    if (limitReached && limitReached !== before.limitReached) {
      logs.note(this.#id, 'warning', explainLimit({ id: this.#id, usage: this.#usage }, limitReached, limits));
    }
    const isAsking = before.requests.length > 0 || this.#asking.size > 0;
    const latest = this.#limited.values().reduce((a, b) => Math.max(a, b), 0);
    const resumesAt = latest > Date.now() ? latest : null;
    const otherwise = resumesAt && this.#working.size === 0 ? 'rate-limit' : null;
    const waitingFor = paused ? 'resume' : limitReached ? 'budget' : isAsking ? 'answer' : otherwise;
    return runs.update(this.#id, { ...figures, limitReached, waitingFor, resumesAt }) as WorkflowRun;
  }

  /** Gives the figures for the run's ending. */
  close(): RunUpdate {
    this.#changeStates(({ state }) => (state === 'done' || state === 'failed' ? state : 'waiting'));
    this.#store.runs.off('changed', this.#follow);
    this.gate.removeAllListeners();
    clearTimeout(this.#timer);
    return { ...this.#figures(), limitReached: null, resumesAt: null };
  }

  #changeStates(stateOf: (phase: PackageProgress['phases'][number]) => PhaseState): void {
    if (!this.#package) return;
    const phases = this.#package.phases.map((phase) => ({ ...phase, state: stateOf(phase) }));
    this.#package = { ...this.#package, phases };
    this.#publishSoon();
  }

  #figures(): RunUpdate {
    const phases = [...this.#phases.values()].map((phase) => ({ ...phase }));
    const sum = (figure: 'total' | 'done' | 'failed'): number => phases.reduce((all, each) => all + each[figure], 0);
    const agents = { total: sum('total'), done: sum('done'), failed: sum('failed'), reused: this.#reused };
    this.#sizeWarning ??= this.#warnOfSize(agents.total);
    return {
      phases,
      agents,
      usage: this.#usage,
      limits: this.gate.limits,
      sizeWarning: this.#sizeWarning,
      ...(this.#package && { package: this.#package }),
    };
  }

  #warnOfSize(agents: number): string | null {
    const tooMany = agents > this.#largeRunAgents;
    const tooCostly = this.#usage.totalTokens > LARGE_RUN_TOKENS && Number.isFinite(this.#largeRunAgents);
    if (!tooMany && !tooCostly) return null;
    const warning = `This is a large run: over ${tooMany ? `${this.#largeRunAgents} agents` : '1.5 million tokens'}.`;
    this.#store.logs.note(this.#id, 'warning', `${warning} --max-tokens and --max-cost bound what it spends.`);
    return warning;
  }

  #phase(wanted: string): PhaseProgress {
    const title = this.#phases.has(wanted) || this.#phases.size < MAX_PHASES ? wanted : LATER_PHASES;
    const phase = this.#phases.get(title) ?? { title, total: 0, running: 0, done: 0, failed: 0 };
    this.#phases.set(title, phase);
    return phase;
  }

  #phaseOf(child: Run): PhaseProgress {
    return this.#phase((child as AgentRun).phase ?? LATER_PHASES);
  }

  readonly #follow = (run: Run, before: Run | null): void => {
    if (run.id === this.#id && run.requests.length !== before?.requests.length) this.#publishSoon();
    if (run.parentId !== this.#id) return;
    this.#phaseOf(run).running += Number(run.status === 'running') - Number(before?.status === 'running');
    this.#usage = addUsage(this.#usage, usageAdded(run, before ?? { usage: NO_USAGE }));
    if (run.requests.length > 0) this.#asking.add(run.id);
    else this.#asking.delete(run.id);
    if (run.waitingFor === 'rate-limit') this.#limited.set(run.id, run.resumesAt ?? 0);
    else this.#limited.delete(run.id);
    if (run.status === 'running' && !run.waitingFor) this.#working.add(run.id);
    else this.#working.delete(run.id);
    this.#publishSoon();
  };

  #publishSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      try {
        this.publish();
      } catch {
        // The disk is full. The next step that cannot be journaled ends the run and says so.
      }
    }, PUBLISH_EVERY_MS);
  }
}
