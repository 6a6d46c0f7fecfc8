import {
  type Acceptance,
  type ApplyRequest,
  type CheckResult,
  type LandingProgress,
  ZswError,
} from '../../contract/index.ts';
import { OutputTail } from '../../system/output-tail.ts';
import type { Start } from '../worktrees/plan.ts';
import type { Batch } from './batch.ts';
import { combinePassing } from './bisect.ts';
import type { Offer, Selection } from './candidates.ts';
import type { Checks } from './checks.ts';
import { type Candidate, type Combination, combine, type Ground } from './combine.ts';

/** One request to apply: it chooses what lands, and keeps account of its progress. */
export class Attempt {
  readonly batch: Batch;
  readonly request: ApplyRequest;
  readonly signal: AbortSignal;
  readonly #checks: Checks;
  readonly #accepted: ReadonlyMap<string, Acceptance | null>;
  readonly #stopping = new AbortController();
  readonly #checked = new Map<string, CheckResult>();
  #progress: Omit<LandingProgress, 'output'> = { stage: 'merging', checking: [], checksRun: 0, rejected: [] };
  #output = new OutputTail();

  constructor(
    batch: Batch,
    request: ApplyRequest,
    signal: AbortSignal,
    checks: Checks,
    accepted: ReadonlyMap<string, Acceptance | null>,
  ) {
    this.batch = batch;
    this.request = request;
    this.signal = AbortSignal.any([signal, this.#stopping.signal]);
    this.#checks = checks;
    this.#accepted = accepted;
  }

  get progress(): LandingProgress {
    return { ...this.#progress, output: this.#output.text };
  }

  stop(): void {
    this.#stopping.abort(
      new ZswError('interrupted', 'It was stopped, and nothing was written.', 'Start it again when ready.'),
    );
  }

  report(changes: Partial<Omit<LandingProgress, 'output'>>): void {
    this.#progress = { ...this.#progress, ...changes };
  }

  /** What is wanted of one patch. */
  selectionOf({ id, base, version }: Pick<Offer, 'id' | 'base' | 'version'>): Selection {
    const accepted = this.#accepted.get(id);
    if (!accepted) return this.request;
    if (accepted.from === base && accepted.to === version) return accepted;
    const message = `${id} has changed since you accepted it, so nothing was written.`;
    throw new ZswError('patch_conflict', message, 'Look at the changes again.');
  }

  /** The candidates that fit, and that pass the check together if there is one. */
  choose(start: Start, ground: Ground, candidates: Candidate[]): Promise<Combination> {
    const { batch, request, signal } = this;
    const { check } = request;
    if (!check) return combine(ground, candidates);
    const onBehalf = {
      runId: batch.ids[0],
      env: batch.repository.env,
      signal,
      onOutput: (text: string) => this.#output.add(text),
    };
    return combinePassing(ground, candidates, async (tree, steps, rejected) => {
      const known = this.#checked.get(tree);
      if (known) return known;
      this.report({ stage: 'checking', checking: steps.map(({ candidate }) => candidate.id), rejected });
      this.#output = new OutputTail();
      const source = { ...start, project: batch.project };
      const result = await this.#checks.run(check, source, { head: start.base.head, tree }, onBehalf);
      this.#checked.set(tree, result);
      this.report({ checksRun: this.#checked.size });
      return result;
    });
  }
}
