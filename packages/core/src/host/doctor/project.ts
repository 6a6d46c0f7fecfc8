import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { Approvals, Guards, Trust } from '../../access/index.ts';
import {
  type Check,
  type CommandProgress,
  type Environment,
  type ProjectCommandLines,
  type ProjectReport,
  type ProjectSettings,
  toFailure,
} from '../../contract/index.ts';
import { inspectProject, type ProjectInspection } from '../../machines/local/workspaces/toolchains.ts';
import { describeExit, type Patches, type Shell } from '../../patches/index.ts';
import type { Store } from '../../store/index.ts';
import { updateProjectSettings } from '../../store/project-settings.ts';
import { stoppedByUser } from '../../system/abort.ts';
import { OutputTail } from '../../system/output-tail.ts';
import { projectOf } from '../../system/project.ts';
import { checkSandbox, failed, fine, warning } from './findings.ts';

interface Dependencies {
  store: Store;
  approvals: Approvals;
  trust: Trust;
  guards: Guards;
  patches: Patches;
}

interface Examination {
  stage: CommandProgress['stage'];
  output: OutputTail;
  stopping: AbortController;
}

/** The sandbox puts a denial down to the user, who was not asked here. The report lists those apart. */
const withoutDenials = (text: string): string => text.replace(/\n?The user denied .*/g, '');

function checkToolchains({ toolchains }: ProjectInspection, settings: ProjectSettings): Check[] {
  return toolchains.map(({ name, folder, isInstalled, setup }) => {
    const named = { name: folder ? `${name} (${folder})` : name };
    if (isInstalled) return { ...named, ...fine('Found in your checkout.') };
    if (settings.setup) return { ...named, ...fine('Not installed in your checkout, so it is left to `setup`.') };
    const remedy = `Run \`${setup}\` there, or save the \`setup\` below.`;
    return { ...named, ...warning('Its dependencies are not installed in your checkout.', remedy) };
  });
}

function proposalsOf(found: ProjectInspection, settings: ProjectSettings): ProjectCommandLines {
  const unset = (['setup', 'check', 'dev'] as const).filter((key) => found[key] && !settings[key]);
  return Object.fromEntries(unset.map((key) => [key, found[key]]));
}

/** Tries a project as an agent would meet it: in a worktree, in the sandbox. */
export class ProjectDoctor {
  readonly #dependencies: Dependencies;
  readonly #underWay = new Map<string, Examination>();

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  progress(checkId: string): CommandProgress | null {
    const examination = this.#underWay.get(checkId);
    return examination ? { stage: examination.stage, output: withoutDenials(examination.output.text) } : null;
  }

  stop(checkId: string): void {
    this.#underWay.get(checkId)?.stopping.abort(stoppedByUser());
  }

  async check(cwd: string, checkId: string, caller: { env: Environment; signal: AbortSignal }): Promise<ProjectReport> {
    const { store, approvals, guards, patches } = this.#dependencies;
    const { env } = caller;
    const project = projectOf(cwd);
    const settings = patches.commands.settingsOf(project);
    const found = inspectProject(project, env);

    const examination: Examination = { stage: 'preparing', output: new OutputTail(), stopping: new AbortController() };
    const signal = AbortSignal.any([caller.signal, examination.stopping.signal]);
    const name = `doctor-${randomUUID()}`;
    const shell = { runId: name, name, env, signal, onOutput: (text: string) => examination.output.add(text) };
    const standIn = approvals.standIn(name, project);
    this.#underWay.set(checkId, examination);
    try {
      const checks = [
        ...checkToolchains(found, settings),
        { name: 'sandbox', ...(await checkSandbox(guards, env)) },
        ...(await this.#tryOut(project, settings.check || found.check, shell, examination)),
      ];
      signal.throwIfAborted();
      return {
        project,
        checks: checks.map((check) => ({ ...check, message: withoutDenials(check.message) })),
        proposed: proposalsOf(found, settings),
        denied: standIn.denied,
        output: withoutDenials(examination.output.text),
      };
    } finally {
      this.#underWay.delete(checkId);
      standIn.end();
      await rm(store.paths.runDir(name), { recursive: true, force: true });
    }
  }

  /** The user has read these lines, so they do not make a trusted project's trust lapse. */
  saveSettings(cwd: string, lines: ProjectCommandLines): { file: string; isTrusted: boolean } {
    const { store, trust } = this.#dependencies;
    const project = projectOf(cwd);
    const file = updateProjectSettings(project, store.paths.settings, lines);
    trust.extend(project, lines);
    return { file, isTrusted: trust.inspect(project).state === 'trusted' };
  }

  async #tryOut(
    project: string,
    command: string | undefined,
    shell: Shell,
    examination: Examination,
  ): Promise<Check[]> {
    const { worktrees, scratch, commands } = this.#dependencies.patches;
    const checks: Check[] = [];
    let step = 'worktree';
    try {
      commands.trustedSettingsOf(project, command);
      const plan = await worktrees.plan(project, shell.env);
      await scratch.use(plan, plan.base, shell, async (root, warnings) => {
        const made = warnings.length > 0 ? warning(warnings.join(' '), null) : fine('It was made and set up.');
        checks.push({ name: step, ...made });
        step = 'check';
        examination.stage = 'running';
        checks.push({ name: step, ...(await this.#runCheck(command, root, shell)) });
      });
    } catch (error) {
      shell.signal.throwIfAborted();
      const { code, message, remedy } = toFailure(error);
      checks.push({ name: code === 'not_trusted' ? 'trust' : step, ...failed(message, remedy) });
    }
    return checks;
  }

  async #runCheck(command: string | undefined, root: string, shell: Shell): Promise<Omit<Check, 'name'>> {
    if (!command) return warning('None is set, and none was found.', 'Set `check` in .zsw/config.json.');
    const result = await this.#dependencies.patches.commands.run(command, root, shell);
    if (result.exitCode === 0) return fine(`\`${command}\` passes in a worktree, in the sandbox.`);
    const remedy =
      'Run it in your checkout. If it passes there, it needs something that a worktree or the sandbox lacks.';
    return failed(describeExit('The check command', command, result), remedy);
  }
}
