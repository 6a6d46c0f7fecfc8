import { resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Parent } from '../../agents/index.ts';
import { type AgentRun, type AgentStart, type Failure, ZswError } from '../../contract/index.ts';
import { type AgentDefinition, findAgent, libraryScope } from '../../library/index.ts';
import type { Outcome } from '../bridge.ts';
import { declaredBy } from '../packages/declared.ts';
import { lowerOf } from '../plan.ts';
import { runFolderOf } from '../run-folder/index.ts';
import type { StepCall, StepOf } from './step.ts';
import type { Workplace } from './workplace.ts';

/** Records are made only this far ahead of the agents that work, so a run of any size is quick to stop. */
const MAX_QUEUED = 1000;
/** Agents that are working wait while the host makes this many records. */
const CREATED_AT_ONCE = 8;
/** Enough for a fan-out of isolated agents to share a snapshot. */
const ISOLATED_CREATED_AT_ONCE = 64;

const CANCELLED: Failure = { code: 'interrupted', message: 'It was cancelled.', remedy: 'Retry it, or skip it.' };

export interface AgentOrder {
  request: AgentStart;
  role: AgentDefinition | null;
}

export function describeAgent({ id, usage, patch, launchedAt, endedAt }: AgentRun): NonNullable<Outcome['agent']> {
  const durationMs = launchedAt && endedAt ? endedAt - launchedAt : 0;
  const changes = patch && { file: patch.file, files: patch.files, added: patch.added, removed: patch.removed };
  return { id, usage, durationMs, patch: changes };
}

/** Turns a script's `agent()` calls into agent runs. */
export class AgentSteps {
  readonly #place: Workplace;
  readonly #slots: PQueue;
  readonly #creating = new PQueue({ concurrency: CREATED_AT_ONCE });
  readonly #creatingIsolated = new PQueue({ concurrency: ISOLATED_CREATED_AT_ONCE });
  readonly #roles = new Map<string, Promise<AgentDefinition>>();
  /** Agents that a step is waiting for. */
  readonly #live = new Set<string>();
  #stopAgent: ((id: string) => Promise<void>) | null = null;

  constructor(place: Workplace) {
    this.#place = place;
    this.#slots = place.progress.gate.newQueue();
  }

  /** The call's options come first, then the agent file's, then the run's. */
  async order({ prompt, options, cwd = '' }: StepOf<'agent'>, label: string | undefined): Promise<AgentOrder> {
    const { run, frozen } = this.#place;
    if (cwd && frozen.dialect !== 'module') {
      throw new ZswError('invalid_input', "An agent works in its run's directory.", 'Leave out `cwd`.');
    }
    const role = options.agentType ? await this.#role(options.agentType) : null;
    const access = lowerOf(run.access, options.access);
    const request: AgentStart = {
      task: prompt,
      slug: label,
      cwd: resolve(this.#place.cwd, cwd),
      agent: role?.file,
      // Only what the script or the user named is a choice that must not fall back.
      engine: options.engine ?? (role?.engine ? undefined : frozen.request.engine),
      model: options.model === 'inherit' ? undefined : options.model,
      thinking: options.effort,
      runner: frozen.request.runner,
      access,
      worktree: options.isolation === 'worktree' || Boolean(role?.worktree),
      conversation: false,
      schema: options.schema,
      denyTools: options.disallowedTools,
      timeoutMs: options.timeoutMs ?? frozen.request.agentTimeoutMs,
    };
    return { request, role };
  }

  /** An agent that the call already has carries on where it stopped, or gives the answer that it has. */
  async run(call: StepCall, { request }: AgentOrder): Promise<Outcome> {
    const { store, agents } = this.#place;
    const creating = request.worktree ? this.#creatingIsolated : this.#creating;
    const id = await creating.add(() => this.#launch(call, request));
    const child = (await store.runs.settled(id)) as AgentRun;
    this.#live.delete(id);
    const agent = describeAgent(child);
    if (child.status !== 'closed') return { agent, failure: child.failure ?? CANCELLED };
    const { text, structured } = agents.answerOf(id);
    return { agent, value: request.schema ? structured : text };
  }

  /** Call once the run's signal has fired. An agent that is just being created is stopped too. */
  async stop(stopAgent: (id: string) => Promise<void>): Promise<void> {
    this.#stopAgent = stopAgent;
    await Promise.all([...[...this.#live].map(stopAgent), this.#creating.onIdle(), this.#creatingIsolated.onIdle()]);
  }

  #role(name: string): Promise<AgentDefinition> {
    const { store, run, env } = this.#place;
    const own = run.package && store.paths.packageCopy(run.id);
    const role = this.#roles.get(name) ?? findAgent(name, { ...libraryScope(store, run.cwd, env), package: own });
    this.#roles.set(name, role);
    return role;
  }

  async #launch({ key, phase }: StepCall, request: AgentStart): Promise<string> {
    const { store, agents, journal, progress, run, frozen, env, signal } = this.#place;
    signal.throwIfAborted();
    await this.#slots.onSizeLessThan(MAX_QUEUED);
    await nextTurn();
    signal.throwIfAborted();
    const { agentId } = journal.get(key);
    const earlier = agentId ? store.runs.find(agentId) : null;
    let isNew = !earlier?.launchedAt;
    const parent: Parent = {
      id: run.id,
      phase: progress.enter(phase),
      defaultEngine: frozen.defaultEngine,
      uncommittedIn: frozen.uncommittedIn,
      declared: frozen.package && declaredBy(frozen.package, store.paths.packageCopy(run.id), runFolderOf(store, run)),
      queue: this.#slots,
      onCreate: ({ id }) => journal.note(key, { agentId: id }),
      async beforeLaunch(stopped) {
        await progress.gate.admit(isNew, stopped);
        // It comes by again after waiting out a rate limit.
        isNew = false;
      },
    };
    const { id } = earlier ? agents.resume(earlier.id, env, parent) : await agents.start(request, env, parent);
    this.#live.add(id);
    await this.#stopAgent?.(id);
    return id;
  }
}
