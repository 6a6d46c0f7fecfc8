import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { redactorFor } from '../access/index.ts';
import {
  type AgentRun,
  type Environment,
  endedEarly,
  type FrozenScript,
  INTERRUPTED,
  partlyFailed,
  toFailure,
  type WorkflowLimits,
  type WorkflowRun,
  type WorkflowStart,
  ZswError,
} from '../contract/index.ts';
import type { WorkflowDependencies } from './dependencies.ts';
import type { Ending } from './ending.ts';
import { frozenOf, requireTrust } from './frozen.ts';
import { LiveWorkflow } from './live-workflow.ts';
import { firstProgress, withoutFailures, writeCopy } from './packages/freeze.ts';
import { planWorkflow, withLimits } from './plan.ts';
import { StepJournal } from './replay/step-journal.ts';

export { LARGE_RUN_AGENTS } from './progress.ts';
export { listArtifacts, readArtifact } from './run-folder/artifacts.ts';
export { runFolderOf } from './run-folder/index.ts';
export { runsFolderOf } from './run-folder/root.ts';

/** Starts, steers, resumes and stops workflow runs. */
export class Workflows {
  readonly #dependencies: WorkflowDependencies;
  readonly #live = new Map<string, LiveWorkflow>();
  #shuttingDown = false;

  constructor(dependencies: WorkflowDependencies) {
    this.#dependencies = dependencies;
  }

  /** A request that cannot be met throws before anything is stored. */
  async start(request: WorkflowStart, env: Environment): Promise<WorkflowRun> {
    const { store, patches } = this.#dependencies;
    const { run: fields, task, frozen, worktree, files } = await planWorkflow(this.#dependencies, request, env);
    const run: WorkflowRun = { id: store.runs.newId('workflow'), ...fields };
    if (files && frozen.package) {
      await writeCopy(store.paths.packageCopy(run.id), files.contents);
      run.package = firstProgress(frozen.package, join(files.runsFolder, run.id));
    }
    if (this.#shuttingDown) throw ZswError.from(INTERRUPTED);
    store.database.transaction(() => {
      store.runs.create(run, task);
      store.runs.setField(run.id, 'script', frozen);
      if (worktree) patches.worktrees.assign(run.id, worktree);
      store.search.index(run.id, 'task', redactorFor(env, run.cwd).text(`${task}\n${run.slug}`));
    });
    return this.#launch(run.id, new StepJournal(store.journal, run.id), env, false);
  }

  /** Lets a paused run go on, or replays an ended one with its failed steps forgotten. */
  async resume(id: string, changes: Partial<WorkflowLimits>, env: Environment): Promise<WorkflowRun> {
    await this.#untilSteady(id);
    const run = this.#dependencies.store.runs.get(id, 'workflow');
    const limits = withLimits(run.limits, changes);
    const live = this.#live.get(id);
    if (live) {
      live.progress.gate.open(limits);
      return live.progress.publish();
    }
    if (!endedEarly(run.status) && !partlyFailed(run)) return run;
    return this.#reopen({ ...run, limits }, env, (journal) => {
      for (const key of journal.keysWhere(({ result }) => Boolean(result?.failure))) journal.reopen(key);
    });
  }

  pause(id: string): WorkflowRun {
    const { status } = this.#dependencies.store.runs.get(id, 'workflow');
    const live = this.#live.get(id);
    if (!live)
      throw new ZswError('wrong_status', `${id} is ${status}, so there is nothing to pause.`, 'See `zsw list`.');
    live.progress.gate.pause();
    return live.progress.publish();
  }

  /** Runs one agent again, and then the script with its answer in place of the failure. */
  async retry(agentId: string, env: Environment): Promise<WorkflowRun> {
    const { runs } = this.#dependencies.store;
    const parentId = this.#parentOf(agentId);
    await this.#untilSteady(parentId);
    return this.#amend(parentId, agentId, env, true, (journal, key) => {
      const { result, skipped } = journal.get(key);
      if (!result?.failure && !skipped && !endedEarly(runs.get(agentId).status)) {
        throw new ZswError('wrong_status', `${agentId} has not failed.`, 'Cancel it first if it is stuck.');
      }
      journal.reopen(key);
      runs.update(agentId, { skipped: false });
    });
  }

  /** Stops one agent if it is live, and gives the script null for it from now on. */
  async skip(agentId: string, env: Environment): Promise<WorkflowRun> {
    const { store, agents } = this.#dependencies;
    const parentId = this.#parentOf(agentId);
    await this.#untilSteady(parentId);
    // A run that was stopped has unfinished agents, which a skip must not start.
    const goesOn = ['closed', 'error'].includes(store.runs.get(parentId).status);
    const run = this.#amend(parentId, agentId, env, goesOn, (journal, key) => {
      if (store.runs.get(agentId).status === 'closed') {
        throw new ZswError('wrong_status', `${agentId} has finished.`, 'Only a live or failed agent can be skipped.');
      }
      journal.skip(key);
      store.runs.update(agentId, { skipped: true });
    });
    await agents.cancel(agentId);
    return run;
  }

  script(id: string): FrozenScript {
    const { file, text, request } = frozenOf(this.#dependencies.store.runs, id);
    return { file, text, request };
  }

  /** Settles once the run's agents and commands are gone. Does nothing to a run that is not live. */
  cancel(id: string): Promise<void> {
    return this.#stop(id, { status: 'cancelled', failure: null });
  }

  async interruptAll(): Promise<void> {
    this.#shuttingDown = true;
    await Promise.all([...this.#live.keys()].map((id) => this.#stop(id, { status: 'lost', failure: INTERRUPTED })));
  }

  async #stop(id: string, ending: Ending): Promise<void> {
    this.#live.get(id)?.stop(ending);
    await this.#untilSteady(id);
  }

  async #untilSteady(id: string): Promise<void> {
    if (this.#live.get(id)?.isStopping) await this.#dependencies.store.runs.settled(id);
  }

  #parentOf(agentId: string): string {
    const { parentId }: AgentRun = this.#dependencies.store.runs.get(agentId, 'agent');
    if (parentId) return parentId;
    throw new ZswError('invalid_input', `${agentId} is not an agent of a workflow.`, 'Resume or cancel it instead.');
  }

  /** Changes what the journal says of one agent, and lets the script see that if it is live or `goesOn`. */
  #amend(
    id: string,
    agentId: string,
    env: Environment,
    goesOn: boolean,
    change: (journal: StepJournal, key: string) => void,
  ): WorkflowRun {
    const { store } = this.#dependencies;
    const apply = (journal: StepJournal): boolean => {
      const [key] = journal.keysWhere((record) => record.agentId === agentId);
      if (!key) throw new ZswError('wrong_status', `${agentId} was reused, not run.`, 'Start a run without --from.');
      const hadResult = Boolean(journal.get(key).result);
      change(journal, key);
      return hadResult;
    };
    const run = store.runs.get(id, 'workflow');
    const live = this.#live.get(id);
    if (!live && goesOn) return this.#reopen(run, env, apply);
    if (apply(live?.journal ?? new StepJournal(store.journal, id))) live?.replay();
    return run;
  }

  #reopen(
    { id, limits, package: own }: WorkflowRun,
    env: Environment,
    prepare: (journal: StepJournal) => void,
  ): WorkflowRun {
    const { database, runs, paths } = this.#dependencies.store;
    if (this.#shuttingDown) throw ZswError.from(INTERRUPTED);
    const frozen = frozenOf(runs, id);
    requireTrust(this.#dependencies, frozen, frozen.package?.code);
    const journal = new StepJournal(this.#dependencies.store.journal, id);
    database.transaction(() => {
      prepare(journal);
      runs.setField(id, 'structured', null);
      runs.update(id, { status: 'running', endedAt: null, failure: null, limitReached: null, limits });
      if (own) runs.update(id, { package: withoutFailures(own) });
    });
    rmSync(paths.outputFile(id), { force: true });
    return this.#launch(id, journal, env, true);
  }

  #launch(id: string, journal: StepJournal, env: Environment, isResumed: boolean): WorkflowRun {
    const { runs } = this.#dependencies.store;
    const run = runs.get(id, 'workflow');
    try {
      const live = new LiveWorkflow(this.#dependencies, run, frozenOf(runs, id), journal, env);
      this.#live.set(id, live);
      void live.live(isResumed, () => this.#live.delete(id));
      return run;
    } catch (error) {
      return runs.end(id, { status: 'error', failure: toFailure(error) }) as WorkflowRun;
    }
  }
}
