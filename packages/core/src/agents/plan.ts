import {
  type Access,
  type AgentRun,
  type AgentStart,
  type Environment,
  toFailure,
  ZswError,
} from '../contract/index.ts';
import type { Engine } from '../engines/engine.ts';
import { checkDenials } from '../engines/shared/tools/limits.ts';
import { type AgentDefinition, findAgent, libraryScope, skillLine, skillsSection } from '../library/index.ts';
import type { WorktreePlan } from '../patches/index.ts';
import { newRunFields, slugOf } from '../store/new-run.ts';
import type { Runs } from '../store/runs.ts';
import { projectOf, resolveDirectory } from '../system/project.ts';
import { answerCheck } from './answer-schema.ts';
import { MAX_CRASHES } from './conversation.ts';
import type { AgentDependencies, Declared, Parent } from './dependencies.ts';
import { checkCapabilities, route } from './routing.ts';
import { type AgentSpec, NO_ROLE, type Session, specOf } from './spec.ts';

/** A start that has passed every check, and of which nothing is stored yet. */
export interface AgentPlan {
  run: Omit<AgentRun, 'id'>;
  task: string;
  spec: AgentSpec;
  session: Session | null;
  worktree: WorktreePlan | null;
}

const joined = (...parts: (string | null)[]): string | null => parts.filter(Boolean).join('\n\n') || null;

/** Without this, an agent that is to review the uncommitted changes finds none, and passes them. */
function withUncommittedNote(spec: AgentSpec, commit: string): AgentSpec {
  const note =
    `You work in a copy of the user's checkout. Their uncommitted changes are in the commit ${commit}, so git status ` +
    'does not list them. "The uncommitted changes" means that commit together with whatever has changed since.';
  return { ...spec, instructions: joined(spec.instructions, note) };
}

function forkSource(runs: Runs, id: string): { run: AgentRun; spec: AgentSpec; session: Session } {
  const run = runs.get(id, 'agent');
  const spec = specOf(runs, id);
  const own = runs.field<Session>(id, 'session');
  if (own) return { run, spec, session: { session: own.session, fork: true } };
  throw new ZswError(
    'wrong_status',
    `${id} has no conversation to fork yet.`,
    `Try again after \`zsw wait --id ${id}\`.`,
  );
}

/** An agent file's role, or else that of the agent that is forked. A package's skills replace those of the file. */
function roleOf(file: AgentDefinition | null, forked: AgentSpec | undefined, declared?: Declared): AgentSpec {
  const base = forked ?? NO_ROLE;
  const role = file ? { ...base, instructions: file.instructions, tools: file.tools, maxTurns: file.maxTurns } : base;
  if (!declared) return role;
  const offer = skillsSection(declared.skills.map(skillLine));
  return {
    ...role,
    instructions: joined(file?.body ?? null, offer, declared.briefing ?? null),
    hideSkills: true,
    plugins: declared.plugins,
    pluginCode: declared.pluginCode,
  };
}

/** The request's limits on top of a role's: its allow list replaces the role's, and denials add up. */
function specFor(request: AgentStart, role: AgentSpec): AgentSpec {
  const { schema, allowTools, denyTools = [] } = request;
  // Running again repeats an agent file's denials, which may name an extension's tool.
  checkDenials(denyTools.filter((name) => !role.tools.deny.includes(name)));
  return {
    ...role,
    tools: { allow: allowTools ?? role.tools.allow, deny: [...role.tools.deny, ...denyTools] },
    schema: typeof schema === 'string' ? { type: 'object', description: schema } : (schema ?? null),
  };
}

/** `wanted` may be one of the user's aliases, or `inherit` for the default. */
export async function resolveModel(
  { store, engineEnv }: AgentDependencies,
  engine: Engine,
  wanted: string,
  project: string,
  env: Environment,
): Promise<string> {
  const { model: defaultModel = null, aliases = {} } = store.settings.read().engines[engine.id] ?? {};
  const named = Object.hasOwn(aliases, wanted) ? aliases[wanted] : wanted;
  const name = named === 'inherit' ? defaultModel : (named ?? null);
  const ownEnv = await engineEnv(project, env);
  for (let crashes = 0; ; crashes++) {
    try {
      return await engine.resolveModel(name, ownEnv);
    } catch (error) {
      if (toFailure(error).code !== 'engine_crashed' || crashes === MAX_CRASHES) throw error;
    }
  }
}

export async function planAgent(
  dependencies: AgentDependencies,
  request: AgentStart,
  env: Environment,
  parent?: Parent,
): Promise<AgentPlan> {
  const { store, engines, worktrees } = dependencies;
  const settings = store.settings.read();
  const cwd = resolveDirectory(request.cwd);
  const workflow = parent && store.runs.get(parent.id);
  const project = workflow?.project ?? projectOf(cwd);
  const source = request.fork ? forkSource(store.runs, request.fork) : null;
  const file = request.agent ? await findAgent(request.agent, libraryScope(store, cwd, env)) : null;

  const choice = { explicit: source?.run.engine ?? request.engine, preferred: file?.engine ?? parent?.defaultEngine };
  const { engine, runners, fallback } = await route(engines, choice, settings, env);
  if (request.engine && engines.get(request.engine) !== engine) {
    throw new ZswError(
      'not_supported',
      `${request.fork} ran on ${engine.id}, and its fork must too.`,
      'Leave out --engine.',
    );
  }
  const access: Access = file?.readOnly ? 'read-only' : (request.access ?? source?.run.access ?? settings.access);
  const thinking = request.thinking ?? file?.thinking ?? source?.run.thinking ?? null;
  const spec = specFor(request, roleOf(file, source?.spec, parent?.declared));
  checkCapabilities(engine, {
    access,
    runner: request.runner,
    resume: request.conversation,
    fork: source !== null,
    thinking: thinking !== null,
    maxTurns: spec.maxTurns !== null,
    plugins: spec.plugins.length > 0,
  });
  engine.checkTools(spec.tools);
  if (spec.schema) await answerCheck(spec.schema);

  // The model of a file or a workflow belongs to its engine.
  const isFilesEngine = file?.engine ? file.engine.toLowerCase() === engine.id.toLowerCase() : !fallback;
  const filesModel = isFilesEngine ? file?.model : null;
  const inherited = source?.run.model ?? (workflow?.engine === engine.id ? workflow.model : null);
  const wanted = request.model ?? filesModel ?? inherited ?? 'inherit';
  const model = await resolveModel(dependencies, engine, wanted, project, env);

  const base = request.base ?? (source && worktrees.baseOf(source.run.id))?.commit;
  const isolated = Boolean(request.worktree || base || file?.worktree || source?.run.isolated);
  const worktree = isolated ? await worktrees.plan(cwd, env, base) : null;
  const uncommittedIn = parent?.uncommittedIn ?? worktree?.uncommittedIn;
  return {
    task: request.task,
    spec: uncommittedIn ? withUncommittedNote(spec, uncommittedIn) : spec,
    session: source?.session ?? null,
    worktree,
    run: {
      ...newRunFields(request.task),
      kind: 'agent',
      parentId: parent?.id ?? null,
      phase: parent?.phase ?? null,
      slug: request.slug ?? slugOf(request.task),
      cwd,
      project,
      engine: engine.id,
      engineFallback: fallback,
      runnerKind: runners.find((runner) => runner === request.runner) ?? runners[0] ?? 'spawn',
      model,
      thinking,
      agent: file?.name ?? source?.run.agent ?? null,
      access,
      isolated,
      conversation: request.conversation,
      rounds: 0,
      timeoutMs: request.timeoutMs ?? null,
      forkedFrom: source?.run.id ?? null,
      attemptGroup: null,
      resumesAt: null,
      quietSince: null,
    },
  };
}
