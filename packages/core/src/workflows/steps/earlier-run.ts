import type { AgentRun, ApplyResult } from '../../contract/index.ts';
import { NO_USAGE } from '../../contract/usage.ts';
import { readTextIfPresent, replaceFile } from '../../system/files.ts';
import type { Outcome } from '../bridge.ts';
import { StepJournal } from '../replay/step-journal.ts';
import { describeAgent } from './agent-steps.ts';
import type { StepCall } from './step.ts';
import type { Workplace } from './workplace.ts';

/** The field of a run that holds the state of its files as it ended. */
export const FINAL_FILES = 'files';

/** A result of the earlier run, and the files that its step had then. */
interface Loan {
  outcome: Outcome;
  files: string | null | undefined;
}

/** The run that `--from` names, and which of its results still hold. */
export class EarlierRun {
  readonly #place: Workplace;
  readonly #journal: StepJournal;
  /** Until this run has done work of its own, files that are as the earlier run left them hold all its work. */
  #finalFiles: string | null;
  /** Agents whose patches its script applied. */
  readonly #merged: Set<string>;

  constructor(place: Workplace, id: string) {
    const { runs, journal } = place.store;
    const hasWorked = place.journal.keysWhere(({ setting, borrowed }) => Boolean(setting) && !borrowed).length > 0;
    this.#place = place;
    this.#journal = new StepJournal(journal, id);
    this.#finalFiles = hasWorked ? null : runs.field(id, FINAL_FILES);
    const results = this.#journal.keysWhere(({ result }) => !result?.agent).map((key) => this.#journal.get(key).result);
    this.#merged = new Set(results.flatMap((result) => (result?.value as ApplyResult | undefined)?.applied ?? []));
  }

  ownWorkFinished(): void {
    this.#finalFiles = null;
  }

  /** Null if the step has to be carried out. */
  async lend(call: StepCall, setting: string, files: string | null): Promise<Loan | null> {
    const { result, skipped, ...then } = this.#journal.get(call.key);
    if (!result || result.failure || skipped || then.setting !== setting || !files) return null;
    if (files !== then.files && files !== this.#finalFiles) return null;
    const sourceId = result.agent?.id;
    // Its patch is in the files that the earlier run left, and applying it again would double it.
    const agent = sourceId
      ? await this.#copyAgent(call, sourceId, files !== then.files && this.#merged.has(sourceId))
      : undefined;
    if (agent === null) return null;
    const name = call.step.type === 'exec' ? call.step.command : (call.label ?? sourceId ?? 'your answer');
    this.#place.store.logs.note(this.#place.run.id, 'info', `Reused: ${name}`);
    return { outcome: { value: result.value, agent }, files: then.files };
  }

  /** The copy has a record like any other agent's, so this run is whole even if the earlier one is deleted. */
  async #copyAgent({ label, phase }: StepCall, sourceId: string, isMerged: boolean): Promise<Outcome['agent'] | null> {
    const { store, patches, progress, run, cwd, env } = this.#place;
    const { runs, paths } = store;
    const source = runs.find(sourceId) as AgentRun | null;
    if (!source) return null;
    const worktree = source.patch && !run.dryRun ? await patches.worktrees.plan(cwd, env) : null;
    const now = Date.now();
    const copy: AgentRun = {
      ...source,
      id: runs.newId('agent'),
      parentId: run.id,
      slug: label ?? source.slug,
      phase: progress.enter(phase),
      reusedFrom: source.id,
      status: 'closed',
      waitingFor: null,
      requests: [],
      failure: null,
      usage: NO_USAGE,
      isolated: worktree !== null,
      patch: null,
      startedAt: now,
      launchedAt: now,
      endedAt: now,
    };
    replaceFile(paths.outputFile(copy.id), readTextIfPresent(paths.outputFile(source.id)) ?? '');
    store.database.transaction(() => {
      runs.create(copy, runs.field<string>(source.id, 'task') ?? '');
      runs.setField(copy.id, 'structured', runs.field(source.id, 'structured'));
    });
    if (worktree) await patches.worktrees.adopt(copy.id, { id: source.id, isMerged }, worktree, env);
    store.logs.note(copy.id, 'info', `Its result is that of ${source.id}, which has the transcript.`);
    return describeAgent(runs.get(copy.id, 'agent'));
  }
}
