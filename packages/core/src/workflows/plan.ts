import { dirname, join } from 'node:path';
import { route } from '../agents/index.ts';
import {
  Access,
  type Environment,
  type WorkflowLimits,
  type WorkflowRun,
  type WorkflowStart,
  ZswError,
} from '../contract/index.ts';
import {
  findWorkflow,
  libraryScope,
  type PackageContents,
  resolveInputs,
  type WorkflowDefinition,
} from '../library/index.ts';
import type { WorktreePlan } from '../patches/index.ts';
import { newRunFields } from '../store/new-run.ts';
import type { Runs } from '../store/runs.ts';
import { projectOf, resolveDirectory } from '../system/project.ts';
import type { WorkflowDependencies } from './dependencies.ts';
import { type Frozen, frozenOf, requireTrust } from './frozen.ts';
import { checkPackage } from './packages/check.ts';
import { freezePackage } from './packages/freeze.ts';
import { requireUsableRoot } from './run-folder/root.ts';

/** A start that has passed every check, and of which nothing is stored yet. */
interface WorkflowPlan {
  run: Omit<WorkflowRun, 'id'>;
  task: string;
  frozen: Frozen;
  worktree: WorktreePlan | null;
  /** For a package: its files, and the folder to make the run's folder in. */
  files?: { contents: PackageContents; runsFolder: string };
}

export const withLimits = (limits: WorkflowLimits, changes: Partial<WorkflowLimits>): WorkflowLimits => ({
  ...limits,
  ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)),
});

export const lowerOf = (access: Access, other: Access | undefined): Access =>
  Access.options.find((level) => level === access || level === other) ?? access;

/** The task is the `task` input of a script that declares inputs, and the arguments of one that does not. */
function argsFor({ meta }: WorkflowDefinition, { task, args }: WorkflowStart): unknown {
  if (Object.keys(meta.inputs).length === 0) return args === undefined ? task || undefined : args;
  const takesTask = task && typeof (args ?? {}) === 'object' && !Array.isArray(args);
  return resolveInputs(meta, takesTask ? { ...Object(args), task } : args);
}

function checkSource(runs: Runs, id: string): void {
  frozenOf(runs, id);
  if (!runs.get(id, 'workflow').dryRun) return;
  throw new ZswError('invalid_input', `${id} is a dry run, whose answers are made up.`, 'Leave out --from.');
}

export async function planWorkflow(
  dependencies: WorkflowDependencies,
  request: WorkflowStart,
  env: Environment,
): Promise<WorkflowPlan> {
  const { store, agents, engines, patches } = dependencies;
  const settings = store.settings.read();
  const cwd = resolveDirectory(request.cwd);
  const project = projectOf(cwd);
  const scope = libraryScope(store, cwd, env);
  const definition = await findWorkflow(request.workflow, scope);
  const { name, file, text, dialect, meta, inProject } = definition;
  const args = argsFor(definition, request);
  const own = definition.package && (await checkPackage(dependencies, definition.package, request.engine, scope));
  const frozen: Frozen = {
    file: own?.entry.script ? join(own.found.folder, own.entry.script.path) : file,
    text,
    request,
    dialect,
    args,
    phases: meta.phases.map(({ title }) => title),
    defaultEngine: settings.defaultEngine,
    trustedProject: dialect === 'module' && inProject ? homeOfModule(file) : null,
  };
  requireTrust(dependencies, frozen, own?.code);
  if (request.from) checkSource(store.runs, request.from);

  const { engine } = await route(engines, { explicit: request.engine }, settings, env);
  // A script may name its own models, or call none, so only a model that the user named has to exist.
  const model = await agents.resolveModel(engine, request.model ?? 'inherit', project, env).catch((error) => {
    if (request.model) throw error;
    return null;
  });
  const { maxConcurrent, maxAgents } = settings.workflow;
  const { task: namedTask } = Object(args);
  const task = request.task ?? (typeof namedTask === 'string' ? namedTask : '');
  const files = own && { contents: own.contents, runsFolder: await requireUsableRoot(dependencies, project, env) };
  // This may fetch skills, so it comes after every question of trust.
  frozen.package = own && (await freezePackage(own, scope, request.dryRun));
  const isolated = Boolean(request.worktree || request.base) && !request.dryRun;
  const worktree = isolated ? await patches.worktrees.plan(cwd, env, request.base) : null;
  return {
    task,
    frozen: { ...frozen, uncommittedIn: worktree?.uncommittedIn },
    worktree,
    files,
    run: {
      ...newRunFields(task || meta.description),
      kind: 'workflow',
      parentId: null,
      slug: name,
      workflow: name,
      status: 'running',
      launchedAt: Date.now(),
      cwd,
      project,
      engine: engine.id,
      model,
      access: lowerOf(request.access ?? settings.access, own?.found.manifest?.access),
      isolated,
      phases: frozen.phases.map((title) => ({ title, total: 0, running: 0, done: 0, failed: 0 })),
      agents: { total: 0, done: 0, failed: 0, reused: 0 },
      limits: withLimits({ maxConcurrent, maxAgents, maxTokens: null, maxCost: null }, request.limits),
      limitReached: null,
      sizeWarning: null,
      from: request.from ?? null,
      dryRun: request.dryRun,
    },
  };
}

/** Outside a repository, the project of `.zsw/workflows/x.js` is the folder that holds `.zsw`. */
const homeOfModule = (file: string): string =>
  projectOf(resolveDirectory(dirname(file).replace(/[\\/]\.(zsw|agents)[\\/]workflows$/, '')));
