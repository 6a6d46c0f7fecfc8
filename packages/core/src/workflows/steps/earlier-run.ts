import type { AgentRun } from '../../contract/index.ts';
import { NO_USAGE } from '../../contract/usage.ts';
import { readTextIfPresent, replaceFile } from '../../system/files.ts';
import type { Outcome } from '../bridge.ts';
import type { StepCall } from '../step.ts';
import { StepJournal, type StepResult } from '../step-journal.ts';
import { describeAgent } from './agent-steps.ts';
import type { Workplace } from './workplace.ts';

/** The field of a run that holds the state of its files as it ended. */
export const FINAL_FILES = 'files';

/** The run that `--from` names, and which of its results still hold. */
export class EarlierRun {
  readonly #place: Workplace;
  readonly #journal: StepJournal;
  /** Until this run has done work of its own, files that are as the earlier run left them hold all its work. */
  #finalFiles: string | null;

  constructor(place: Workplace, id: string) {
    const { runs, journal } = place.store;
    const hasWorked = place.journal.keysWhere(({ setting, borrowed }) => Boolean(setting) && !borrowed).length > 0;
    this.#place = place;
    this.#journal = new StepJournal(journal, id);
    this.#finalFiles = hasWorked ? null : runs.field(id, FINAL_FILES);
  }

  ownWorkFinished(): void {
    this.#finalFiles = null;
  }

  /** Null if the step has to be carried out. */
  async lend(call: StepCall, setting: string, files: string | null): Promise<Outcome | null> {
    const { result, skipped, ...then } = this.#journal.get(call.key);
    if (!result || result.failure || skipped || then.setting !== setting || !files) return null;
    if (files !== then.files && files !== this.#finalFiles) return null;
    const outcome = result.agent ? await this.#copyAgent(call, result.agent.id, result) : { value: result.value };
    const name = call.step.type === 'exec' ? call.step.command : (call.label ?? result.agent?.id ?? 'your answer');
    if (outcome) this.#place.log.add({ type: 'notice', level: 'info', text: `Reused: ${name}` });
    return outcome;
  }

  /** The copy has a record like any other agent's, so this run is whole even if the earlier one is deleted. */
  async #copyAgent({ label, phase }: StepCall, sourceId: string, { value }: StepResult): Promise<Outcome | null> {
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
    if (worktree) await patches.worktrees.adopt(copy.id, source.id, worktree, env);
    store.logs.note(copy.id, 'info', `Its result is that of ${source.id}, which has the transcript.`);
    return { value, agent: describeAgent(runs.get(copy.id, 'agent')) };
  }
}
